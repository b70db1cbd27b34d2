//! A game's own enums and structs, and collections of them.

use std::collections::HashMap;

use ethogram::{Agent, Library, Machine, Value};

use crate::rig::{Rig, Trace, library};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Value)]
enum Kind {
    #[default]
    Grunt,
    #[value(rename = "Troll")]
    Ogre,
}

#[derive(Debug, Default, PartialEq, Value)]
struct Sighting {
    kind: Kind,
    r#type: Vec<f32>,
}

fn linked(types: &str) -> Result<Rig, String> {
    let library = library(&format!(
        "{types}\nextern fn look() -> [Sighting]; extern fn tell(seen: [Kind: Sighting])
        machine M {{ enter {{ for it in look() {{ log it; tell([it.kind: it]) }} }} }}"
    ))
    .function("look", |_, _, ()| vec![Sighting { kind: Kind::Ogre, r#type: vec![1.5] }])
    .function("tell", |trace, _, seen: HashMap<Kind, Sighting>| trace.push(format!("{seen:?}")));
    match library.clone().link() {
        Ok(_) => Ok(Rig::linked(library)),
        Err(error) => {
            Err(Vec::from_iter(error.diagnostics().iter().map(|it| it.message())).join("\n"))
        }
    }
}

#[test]
fn they_cross_by_name_in_both_directions() {
    let mut rig = linked("enum Kind { Troll, Grunt }; record Sighting { type: [float], sure: bool = true, kind: Kind }").unwrap();
    assert_eq!(
        rig.take(),
        "'(type: [1.5], sure: true, kind: Troll)' {Ogre: Sighting { kind: Ogre, type: [1.5] }}"
    );
}

#[test]
fn link_checks_their_variants_and_fields() {
    let reasons = |types| {
        let error = linked(types).err().unwrap();
        Vec::from_iter(
            error
                .lines()
                .map(|it| it.split_once("): ").or(it.rsplit_once("]: ")).unwrap().1.to_owned()),
        )
    };
    assert_eq!(
        reasons("enum Kind { Grunt, Trol }; record Sighting { kind: Kind, type: [float] }"),
        [
            "the text has no variant `Troll`, but has `Trol`",
            "Rust has no variant `Trol`, but has `Troll`"
        ]
    );
    assert_eq!(
        reasons("enum Kind { Grunt, Troll }; record Sighting { kind: Kind, type: [int] }"),
        ["`type` is [float] in Rust, and [int] in the text"; 2]
    );
    assert_eq!(
        reasons(
            "enum Kind { Grunt, Troll }; record Sighting { kind: Kind, type: [float], sure: bool }"
        ),
        ["Rust has no field `sure`"]
    );
}

#[test]
fn a_builder_declares_the_types_that_it_uses() {
    let machine = Machine::<Trace>::builder("M")
        .var("seen", Vec::<Sighting>::new())
        .var("next", Sighting { kind: Kind::Ogre, r#type: vec![] })
        .event::<Kind>("spot")
        .state("A", |s| {
            s.run(|it| {
                it.for_each_with("next", |_, cx| cx.get::<Vec<Sighting>>("seen"), |it| it)
                    .wait_for("spot")
                    .choose_best(|it| it.arm(-1, |it| it.goto("A")).arm(0, |it| it.goto("B")))
            })
        })
        .state("B", |s| {
            s.enter(|trace, cx| trace.push(format!("{:?}", cx.get::<Sighting>("next"))))
        });
    let mut rig = Rig::linked(Library::new().machine(machine));
    let error = rig.world.send(rig.agent, ("spot", "Elf")).unwrap_err();
    assert_eq!(error.to_string(), "`field 1` of `spot` must be a variant of `Kind`: Grunt, Troll");
    assert_eq!(rig.dispatch(("spot", Kind::Grunt)), "+A -A +B Sighting { kind: Ogre, type: [] }");
}

#[test]
fn closures_read_other_agents_cancel_mail_and_scale_time() {
    let machine = Machine::<Trace>::builder("M")
        .public_var("crew", vec![1, 2])
        .var("other", None::<Agent>)
        .enter(|_, cx| {
            cx.send_after(std::time::Duration::from_secs(1), cx.agent(), "late");
            cx.cancel("late");
            cx.set("time_scale", 2.0);
        })
        .update(|trace, cx| {
            let Some(other) = cx.get::<Option<Agent>>("other") else { return };
            trace.push(format!(
                "{:?} {} {}",
                cx.get_from::<Vec<i64>>(other, "crew"),
                cx.sees_in(other, "A"),
                cx.dt()
            ));
        })
        .state("A", |s| s.public().on("late", "B"))
        .state("B", |s| s);
    let mut rig = Rig::linked(Library::new().machine(machine));
    let other = rig.spawn("M", "b");
    rig.set("other", other);
    rig.take();
    assert_eq!(rig.ticks(1, 1000), "@1 [1, 2] true 2");
}
