//! The routines' rows, for a spreadsheet.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::figures::{self, Figures};
use crate::report::study::Study;

pub(crate) fn write(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let per_thread = study.options.per_thread;
    let groups = if per_thread { study.threads() } else { vec![(String::new(), study.rows())] };
    let fields = |figures: &Figures, thread: &str| {
        let Value::Object(mut fields) = json!(figures) else {
            unreachable!("a struct is an object")
        };
        fields.extend(per_thread.then(|| ("thread".into(), thread.into())));
        fields
    };

    let mut table = csv::Writer::from_writer(out);
    table.write_record(fields(&Figures::default(), "").keys())?;
    for (thread, rows) in groups {
        for figures in figures::of(study, rows) {
            table.write_record(fields(&figures, &thread).values().map(cell))?;
        }
    }
    table.flush()
}

pub(crate) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run it as a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
