//! `ethogram lsp`: the Language Server Protocol, on standard input and output.
//!
//! Every answer comes from the library's `edit`. These modules only put it in the protocol's words.

mod assistance;
mod diagnostics;
mod documents;
mod lens;
mod navigation;
mod rename;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{ClientCapabilities, InitializeParams, MessageType, ShowMessageParams};
use serde_json::{Value, json};

use self::diagnostics::Diagnostics;
use self::documents::Documents;
use crate::failure::Failure;

const PAUSE: Duration = Duration::from_millis(3);

/// The error is a sentence for the user.
type Answer<T> = Result<T, String>;

#[derive(clap::Args)]
pub struct Arguments {
    /// What many editors pass. There is no other way to connect
    #[arg(long, hide = true)]
    stdio: bool,
}

struct Server {
    connection: Connection,
    client: ClientCapabilities,
    documents: Documents,
    diagnostics: Diagnostics,
}

pub fn main(_: &Arguments) -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    serve(connection).map_err(|error| format!("the editor broke the protocol: {error}"))?;
    Ok(threads.join()?)
}

fn serve(connection: Connection) -> Result<(), Box<dyn std::error::Error>> {
    let start: InitializeParams = serde_json::from_value(connection.initialize(capabilities())?)?;
    let (documents, diagnostics) = (Documents::new(&start), Diagnostics::default());
    let mut server = Server { connection, client: start.capabilities, documents, diagnostics };
    server.watch_files();
    while let Some(message) = server.next_message() {
        match message {
            Message::Request(request) if server.connection.handle_shutdown(&request)? => break,
            Message::Request(request) => server.answer(request),
            Message::Notification(told) if told.method == told::Exit::METHOD => break,
            Message::Notification(told) => server.or_log(|server| server.hear(told)),
            Message::Response(_) => {}
        }
    }
    Ok(())
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeLensProvider": {},
        "executeCommandProvider": { "commands": [lens::RUN_TEST] },
    })
}

/// A fault of Ethogram's own costs one answer, and not the editor's server.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    let apology = "Ethogram has failed here; the editor's log has the cause";
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(apology.into()))
}

fn read<T: serde::de::DeserializeOwned>(parameters: Value) -> Answer<T> {
    serde_json::from_value(parameters).map_err(|error| format!("a malformed message: {error}"))
}

impl Server {
    /// Problems are found when the editor pauses, so that of a burst of keys only the last is checked.
    fn next_message(&mut self) -> Option<Message> {
        self.connection.receiver.recv_timeout(PAUSE).ok().or_else(|| {
            self.or_log(|server| {
                for changed in server.diagnostics.refresh(&server.documents) {
                    server.tell::<told::PublishDiagnostics>(changed);
                }
                Ok(())
            });
            self.connection.receiver.recv().ok()
        })
    }

    fn answer(&self, Request { id, method, params }: Request) {
        macro_rules! route {
            ($($request:ident => $handler:path,)*) => {
                match &*method {
                    $(asked::$request::METHOD => guarded(|| {
                        let answer: <asked::$request as asked::Request>::Result =
                            $handler(self, read(params)?)?;
                        Ok(json!(answer))
                    })
                    .map_err(|reason| (ErrorCode::RequestFailed, reason)),)*
                    _ => Err((ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
                }
            };
        }
        let answer = route! {
            CodeActionRequest => diagnostics::fixes,
            Completion => assistance::complete,
            SignatureHelpRequest => assistance::signature,
            HoverRequest => assistance::hover,
            Formatting => assistance::format,
            GotoDefinition => navigation::definition,
            References => navigation::references,
            DocumentSymbolRequest => navigation::outline,
            PrepareRenameRequest => rename::prepare,
            Rename => rename::rename,
            CodeLensRequest => lens::all,
            ExecuteCommand => lens::run,
        };
        self.send(match answer {
            Ok(answer) => Response::new_ok(id, answer),
            Err((code, reason)) => Response::new_err(id, code as i32, reason),
        });
    }

    fn hear(&mut self, Notification { method, params }: Notification) -> Answer<()> {
        use lsp_types::{DidChangeTextDocumentParams as Change, DidOpenTextDocumentParams as Open};
        let (address, text) = match &*method {
            told::DidOpenTextDocument::METHOD => {
                let document = read::<Open>(params)?.text_document;
                (document.uri, Some(document.text))
            }
            told::DidChangeTextDocument::METHOD => {
                let Change { text_document, mut content_changes } = read(params)?;
                let Some(last) = content_changes.pop() else { return Ok(()) };
                (text_document.uri, Some(last.text))
            }
            told::DidCloseTextDocument::METHOD => {
                (read::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri, None)
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
                self.diagnostics.forget(None);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.diagnostics.forget(Some(&self.documents.set(address, text)));
        Ok(())
    }

    /// Asks to be told when another program changes a file.
    fn watch_files(&self) {
        let watching = self.client.workspace.as_ref().and_then(|it| it.did_change_watched_files);
        if watching.is_some_and(|it| it.dynamic_registration == Some(true)) {
            let method = told::DidChangeWatchedFiles::METHOD;
            let watchers =
                json!([{ "globPattern": "**/*.fsm" }, { "globPattern": "**/scene.toml" }]);
            let all = json!([{ "id": method, "method": method, "registerOptions": { "watchers": watchers } }]);
            let method = asked::RegisterCapability::METHOD.into();
            self.send(Request::new(0.into(), method, json!({ "registrations": all })));
        }
    }

    fn or_log(&mut self, work: impl FnOnce(&mut Self) -> Answer<()>) {
        if let Err(message) = guarded(|| work(self)) {
            let entry = lsp_types::LogMessageParams { typ: MessageType::ERROR, message };
            self.tell::<told::LogMessage>(entry);
        }
    }

    fn show(&self, typ: MessageType, message: String) {
        self.tell::<told::ShowMessage>(ShowMessageParams { typ, message });
    }

    fn tell<N: told::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    /// If the editor has gone, its input ends too, and that stops the server.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}
