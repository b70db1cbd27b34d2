//! The studio: a small server on the loopback address, with its page embedded. The routes between
//! the two are no API: they are built together, and may change in any release.
//!
//! The page holds the text that is being edited. The server reads and changes that text through the
//! library, and reaches the disk only through a [`Workspace`].

mod api;
mod documents;
mod drafts;
mod guard;
mod layout;
mod page;
mod problems;
mod refusal;
mod session;
#[cfg(test)]
mod typescript;
mod workspace;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use tokio::net::TcpListener;

use crate::api::Server;
use crate::guard::Guard;
use crate::session::Session;
use crate::workspace::Workspace;

/// See, edit and debug state machines in a browser.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A .fsm file, a scene, or a folder of them
    path: PathBuf,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Attach to a running game, at the address that its `listen` gave
    #[arg(long, value_name = "ADDRESS")]
    attach: Option<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match serve(Arguments::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(arguments: Arguments) -> Result<(), String> {
    let workspace = Arc::new(Workspace::at(&arguments.path)?);
    let session = Session::new(workspace.clone(), arguments.attach.as_deref())?.into();
    let port = arguments.port.unwrap_or(0);
    let cannot_listen = |error| format!("cannot listen on port {port}: {error}");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(cannot_listen)?;
    let guard = Guard::new(listener.local_addr().map_err(cannot_listen)?.port())?;

    let url = guard.url();
    println!("{url}");
    if !arguments.no_open
        && let Err(error) = open::that_detached(&url)
    {
        eprintln!("warning: cannot start a browser ({error}); open the address yourself");
    }
    let routes = page::routes().merge(api::routes(Server { workspace, session }));
    axum::serve(listener, guard.around(routes)).await.map_err(|error| error.to_string())
}
