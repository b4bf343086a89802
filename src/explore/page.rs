//! Joins the files of `page/` and the data into one HTML document that needs nothing else.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::model::Data;

const STYLE: &str = concat!(include_str!("page/style.css"), include_str!("page/pictures.css"));

/// The script's modules, under the names by which they import each other.
macro_rules! modules {
    ($($name:literal)*) => {
        [$((concat!("#", $name), include_str!(concat!("page/", $name, ".js")))),*]
    };
}

pub fn assemble(data: &Data) -> String {
    let modules = modules!(
        "allocation" "canvas" "code" "data" "dom" "flow" "flow-layout" "force-layout" "frames"
        "interference" "listing" "liveness" "main" "passes" "registers" "selection" "source" "stages"
        "tree" "tree-layout" "views"
    );
    // A page opened from a file can import modules only from `data:` addresses.
    let address = |code| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(code));
    let imports = BTreeMap::from(modules.map(|(name, code)| (name, address(code))));
    let parts = format!(
        "<style>\n{STYLE}</style>\n\
         <script type=\"importmap\">{}</script>\n\
         <script type=\"application/json\" id=\"data\">{}</script>",
        json!({ "imports": imports }),
        json!(data),
    );
    include_str!("page/index.html").replace("<!-- style, modules and data -->", &parts)
}
