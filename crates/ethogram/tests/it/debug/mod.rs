//! A game and a studio, through the real socket. The test plays both.

mod connection;
mod inspecting;
mod pausing;
mod reloading;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use ethogram::{Library, Machines, TimeStep, World};
use serde_json::{Value, json};

/// What the game's own closures have been told.
type Said = Vec<String>;

struct Game {
    world: World<Said>,
    said: Said,
    machines: Machines<Said>,
    address: String,
}

impl Game {
    /// With one agent of the first machine, called `a`.
    fn new(text: &str) -> Self {
        Self::of(Library::parse("ai/a.fsm", text).unwrap())
    }

    fn of(library: Library<Said>) -> Self {
        let machines =
            library.function("say", |said, _, line: String| said.push(line)).link().unwrap();
        let (mut world, mut said) = (World::new(0), Said::new());
        let address = world.listen(0).unwrap();
        world.spawn(machines.iter().next().unwrap().agent().name("a"), &mut said).unwrap();
        Self { world, said, machines, address }
    }

    fn tick(&mut self, count: usize) {
        (0..count).for_each(|_| self.world.tick(TimeStep::hz(10), &mut self.said).check().unwrap());
    }

    fn connect(&self) -> Studio {
        Studio(BufReader::new(TcpStream::connect(self.address.split('/').next().unwrap()).unwrap()))
    }

    fn token(&self) -> &str {
        self.address.split_once('/').unwrap().1
    }

    fn attach(&mut self) -> Studio {
        let mut studio = self.connect();
        studio.write(&json!({ "ethogram": 1, "token": self.token() }));
        assert_eq!(studio.read()["ok"]["ethogram"], 1);
        self.look(&mut studio);
        studio
    }

    /// No time passes in the game.
    fn ask(&mut self, studio: &mut Studio, request: Value) -> Value {
        studio.write(&request);
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| studio.read());
            while !reader.is_finished() {
                self.world.answer_studio(&mut self.said);
                std::thread::yield_now();
            }
            reader.join().unwrap()
        })
    }

    fn look(&mut self, studio: &mut Studio) -> Value {
        self.ask(studio, json!({ "ask": "look" }))["ok"].take()
    }
}

struct Studio(BufReader<TcpStream>);

impl Studio {
    fn write(&mut self, message: &Value) {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// Null, once the game has hung up.
    fn read(&mut self) -> Value {
        let mut line = String::new();
        _ = self.0.read_line(&mut line);
        serde_json::from_str(&line).unwrap_or_default()
    }
}

/// Some keys of each object in a list, on a line for each.
fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let row = |it: &Value| {
        let cells = keys.iter().filter_map(|key| it.pointer(&format!("/{key}")));
        Vec::from_iter(cells.filter(|it| !it.is_null()).map(cell)).join(" | ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}
