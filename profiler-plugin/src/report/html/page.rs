//! A web page in one file: the shared style and scripts, a body, and the data that fills it.

use std::io::{self, Write};

use serde_json::Value;

/// Were a name ever read as markup, it could still fetch nothing and send nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const SHARED_SCRIPTS: [&str; 3] =
    [include_str!("dom.js"), include_str!("figures.js"), include_str!("table.js")];

pub(crate) struct Page<'a> {
    /// Plain text.
    pub title: &'a str,
    /// Markup.
    pub body: &'a str,
    /// What it needs beyond `page.css`.
    pub style: &'a str,
    /// JavaScript modules, each after those that it imports. They may import `dom.js`, `figures.js`
    /// and `table.js`. All become one module, so their top-level names must differ.
    pub scripts: &'a [&'a str],
    /// What `pageData()` gives the scripts.
    pub data: &'a Value,
}

impl Page<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { title, body, style, scripts, data } = self;
        let title = escape(title);
        let shared_style = include_str!("page.css");
        // With no `<`, nothing in the data can end its element.
        let data = data.to_string().replace('<', "\\u003c");
        let script: String =
            SHARED_SCRIPTS.iter().chain(*scripts).map(|one| without_imports(one)).collect();
        write!(
            out,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<style>
{shared_style}{style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
{body}<script id="data" type="application/json">{data}</script>
<script type="module">
{script}</script>
</body>
</html>
"#
        )
    }
}

/// Keeps text from being read as markup, in an element or a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn without_imports(module: &str) -> String {
    let mut is_in_import = false;
    let is_kept = |line: &&str| {
        let is_import = is_in_import || line.starts_with("import ");
        is_in_import = is_import && !line.trim_end().ends_with(';');
        !is_import
    };
    module.split_inclusive('\n').filter(is_kept).collect()
}
