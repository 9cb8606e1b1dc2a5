use super::Mix;
use crate::prelude::*;
pub(super) struct Synthesizer;
pub(super) fn render(_: &mut Mac, _: &mut Mix) -> Trap<bool> {
    Ok(false)
}
