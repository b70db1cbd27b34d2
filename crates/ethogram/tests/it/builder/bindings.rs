//! What a binding to another language needs of the builder and of closures.

use ethogram::{ErrorKind, Machine, Progress, Ticket, Type, World};

#[test]
fn mistakes_are_placed_where_a_binding_says() {
    let place = |builder: ethogram::MachineBuilder| {
        builder.build().unwrap_err().place().unwrap().to_string()
    };
    let door = || Machine::builder("Door").written_at("door.c", 1);
    assert_eq!(place(door().written_at("door.c", 2).on("kick", "Broken")), "door.c:2:1");
    let label = door().state("Shut", |s| s.run(|l| l.written_at("door.c", 3).goto("Ajar")));
    assert_eq!(place(label), "door.c:3:1");
}

#[test]
fn an_event_takes_types_from_a_list() {
    let door = Machine::<()>::builder("Door").event_of("kick", [Type::Float]).states("Shut");
    let mut fsm = door.build().unwrap().start(&mut ()).unwrap();
    fsm.dispatch(("kick", 2.0), &mut ()).unwrap();
    assert_eq!(fsm.dispatch(("kick", "hard"), &mut ()).unwrap_err().kind(), ErrorKind::WrongType);
}

#[test]
fn check_gives_each_mistake_once() {
    type Kinds = Vec<Option<ErrorKind>>;
    let door = Machine::<Kinds>::builder("Door").var("open", false).enter(|kinds, cx| {
        cx.get::<bool>("opne");
        kinds.push(cx.check().err().map(|it| it.kind()));
        kinds.push(cx.check().err().map(|it| it.kind()));
        cx.set("open", 1);
        kinds.push(cx.check().err().map(|it| it.kind()));
    });
    let (mut world, mut kinds) = (World::<Kinds>::new(0), Kinds::new());
    let agent = world.spawn(door.build().unwrap(), &mut kinds).unwrap();
    assert_eq!(kinds, [Some(ErrorKind::UnknownName), None, Some(ErrorKind::WrongType)]);
    assert!(world.agent(agent).unwrap().fault().unwrap().message().contains("opne"));
}

#[test]
fn a_ticket_survives_as_numbers() {
    let door = Machine::<[u64; 3]>::builder("Door").run(|l| {
        l.action("creak", |bits, cx| {
            *bits = cx.ticket().to_bits();
            Progress::<()>::Waiting
        })
    });
    let (mut world, mut bits) = (World::<[u64; 3]>::new(0), [0; 3]);
    world.spawn(door.build().unwrap(), &mut bits).unwrap();
    assert!(world.finish(Ticket::from_bits(bits).unwrap(), (), &mut bits).unwrap());
    assert_eq!(Ticket::from_bits([0; 3]), None);
}

#[test]
fn a_view_gives_the_types_that_an_agent_expects() {
    let door = Machine::<()>::builder("Door")
        .event::<(f32, i64)>("kick")
        .state("Shut", |s| s.run(|l| l.action("creak", |_, _| Progress::<bool>::Waiting)));
    let fsm = door.build().unwrap().start(&mut ()).unwrap();
    let view = fsm.view().unwrap();
    assert_eq!(Vec::from_iter(view.payload_types("kick").unwrap()), [Type::Float, Type::Int]);
    assert!(view.payload_types("knock").is_none());
    assert_eq!(view.result_type(view.actions().next().unwrap().1), Some(Type::Bool));
}

#[test]
fn a_closure_can_view_its_agent() {
    let note = |seen: &mut Vec<String>, cx: &mut ethogram::Cx| {
        seen.push(format!("{} {:?}", cx.view().group(), Vec::from_iter(cx.view().stack())));
    };
    let door = Machine::<Vec<String>>::builder("Door")
        .group("doors")
        .states("Shut")
        .state("Open", |s| s.enter(note));
    let mut seen = Vec::new();
    door.build().unwrap().start(&mut seen).unwrap().push("Open", &mut seen).unwrap();
    assert_eq!(seen, [r#"doors ["Open", "Shut"]"#]);
}
