//! The Deferred Task Manager: work that an interrupt leaves until interrupts are on again.

use super::check_type;
use crate::guest::{Link, Queue};
use crate::prelude::*;

traps! {
    0xA082 DTInstall(task: A0<Ptr<DeferredTask>>) -> OsStatus => dt_install;
}

record! {
    #[derive(Default)]
    struct DeferredTask: 20 {
        link: Link,
        flags: u16,
        routine: ProcPtr,
        parameter: u32,
        reserved: u32,
    }
}

const DT_QUEUE: Ptr<Queue> = Ptr::at(0xD92);
const DEFERRED_TYPE: i16 = 7;
const WRONG_QUEUE_TYPE: OsErr = OsErr(-2);
/// The queue's flag while its tasks run.
const RUNNING: u16 = 1 << 14;
const INTERRUPT_MASK: u16 = 0x0700;

fn dt_install(mac: &mut Mac, task: Ptr<DeferredTask>) -> Trap {
    check_type(mac, task.link(), DEFERRED_TYPE, WRONG_QUEUE_TYPE)?;
    if !DT_QUEUE.elements(mac)?.contains(&task) {
        DT_QUEUE.enqueue(mac, task);
    }
    Ok(())
}

/// Ends an interrupt, whose frame is on the stack.
pub(crate) fn run_deferred_tasks(mac: &mut Mac) -> Trap {
    let returns_to_another = mac.read(mac.sp::<u16>()) & INTERRUPT_MASK != 0;
    if mac.read(DT_QUEUE.head()).is_nil()
        || returns_to_another
        || mac.read(DT_QUEUE.flags()) & RUNNING != 0
    {
        return Ok(());
    }
    let sr = mac.machine.view().sr();
    mac.update(DT_QUEUE.flags(), |flags| flags | RUNNING);
    mac.machine.set_sr(sr & !INTERRUPT_MASK);
    while let Some(task) = mac.read(DT_QUEUE.head()).non_nil() {
        DT_QUEUE.dequeue(mac, task)?;
        mac.charge(Work::QueueElement, 1);
        let DeferredTask { routine, parameter, .. } = mac.read(task.cast());
        mac.call_with_registers(routine, |registers| registers.a[1] = parameter)?;
    }
    mac.machine.set_sr(sr);
    mac.update(DT_QUEUE.flags(), |flags| flags & !RUNNING);
    Ok(())
}
