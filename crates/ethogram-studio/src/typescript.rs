//! Writes `web/src/model.ts`: each request's question and answer, and every type that those hold.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::api::{self, Server, Table};
use crate::refusal::Refusal;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/model.ts");
const COMMAND: &str = "UPDATE=1 cargo test -p ethogram-studio typescript";

struct Writer {
    config: Config,
    routes: String,
    seen: HashSet<TypeId>,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Writer {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Only a type that derives `TS` has a path. The others are written where they are used.
        if T::output_path().is_some() {
            let (name, docs) = (T::ident(&self.config), T::docs().unwrap_or_default());
            let declaration = format!("\n{docs}export {}\n", T::decl(&self.config));
            let other = self.declarations.insert(name.clone(), declaration);
            assert!(other.is_none(), "two types are called `{name}`; give one a `ts(rename)`");
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

impl Table for Writer {
    fn add<Q, A>(&mut self, route: &str, _: fn(&Server, Q) -> Result<A, Refusal>)
    where
        Q: TS + 'static,
        A: TS + 'static,
    {
        let (question, answer) = (Q::name(&self.config), A::name(&self.config));
        _ = writeln!(self.routes, "  {route:?}: {{ question: {question}; answer: {answer} }};");
        self.visit::<(Q, A)>();
    }
}

#[test]
fn the_page_has_the_servers_types() {
    // Whatever could pass 2^53, such as an agent's handle, is sent as a text.
    let config = Config::new().with_large_int("number");
    let (routes, seen, declarations) = Default::default();
    let mut writer = Writer { config, routes, seen, declarations };
    api::fill(&mut writer);
    let text = format!(
        "// Written from the Rust types by `{COMMAND}`.\n\nexport type Routes = {{\n{}}};\n{}",
        writer.routes,
        String::from_iter(writer.declarations.into_values()).replace(" \n", "\n"),
    );
    if env::var_os("UPDATE").is_some() {
        fs::write(PATH, &text).unwrap();
    }
    let found = fs::read_to_string(PATH).unwrap();
    assert!(found.lines().eq(text.lines()), "web/src/model.ts is out of date; run `{COMMAND}`");
}
