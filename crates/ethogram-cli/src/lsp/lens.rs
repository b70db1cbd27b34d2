//! The lens above each `test` block, which runs it.

use ethogram::edit::{Category, Symbol};
use lsp_types::{CodeLens, CodeLensParams, Command, ExecuteCommandParams, MessageType, Url};
use serde_json::{Value, json};

use super::documents::path_of;
use super::{Answer, Server, read};

/// Its arguments are the address of a file and the name of a test.
pub const RUN_TEST: &str = "ethogram.runTest";

pub fn all(server: &Server, asked: CodeLensParams) -> Answer<Option<Vec<CodeLens>>> {
    let (address, ruler) = (asked.text_document.uri, server.documents.ruler());
    let lens = |Symbol { name, spot, .. }| {
        let arguments = Some(vec![json!(address), json!(name)]);
        let command = Some(Command::new("Run test".into(), RUN_TEST.into(), arguments));
        CodeLens { range: ruler.range(&spot), command, data: None }
    };
    let outline = server.documents.draft(&address)?.outline().into_iter();
    Ok(Some(outline.filter(|it| it.category == Category::Test).map(lens).collect()))
}

/// It runs the text that the editor has, saved or not.
pub fn run(server: &Server, asked: ExecuteCommandParams) -> Answer<Option<Value>> {
    let (address, name): (Url, String) = read(asked.arguments.into())?;
    let path = path_of(&address);
    let tests = server.documents.company(&path)?.library().and_then(|it| it.tests());
    let tests = tests.map_err(|error| error.to_string())?;
    let test = tests.iter().find(|it| it.name() == name && path.as_os_str() == it.place().file());
    match test.ok_or_else(|| format!("there is no test `{name}`"))?.run(0) {
        Ok(()) => server.show(MessageType::INFO, format!("passed: {name}")),
        Err(failure) => server.show(MessageType::ERROR, failure.to_string()),
    }
    Ok(None)
}
