//! The builder, the three ways of owning data, and a user's own names and values.

use std::time::Duration;

use ethogram::{
    Borrowed, Borrows, Delivery, Error, ErrorKind, FromValue, IntoValue, Kept, Machine, Progress,
    StateBuilder, Status, Target, Ticks, TimeStep, Type, Value, World,
};

type Lines = Vec<String>;

ethogram::names! {
    enum Door { Shut, Open, Jammed, Broken }
}

#[derive(Clone, Copy, Debug, Default)]
struct Percent(u8);

impl IntoValue for Percent {
    const TYPE: Option<Type> = Some(Type::Int);

    fn into_value(self) -> Value {
        Value::Int(self.0.into())
    }
}

impl FromValue for Percent {
    const TYPE: Option<Type> = Some(Type::Int);

    fn from_value(value: Value) -> Option<Self> {
        i64::from_value(value)?.try_into().ok().map(Self)
    }
}

fn swinging(state: StateBuilder<Lines>) -> StateBuilder<Lines> {
    state.on("FINISHED", Door::Shut).defer("pull").run(|steps| {
        steps
            .hold(|steps| steps.wait(Ticks(1)))
            .action("creak", |_, cx| {
                let polls = cx.memo().unwrap_or(0) + 1;
                cx.set_memo(polls);
                if polls < 3 { Progress::Running } else { Progress::Done(()) }
            })
            .choose(|arms| arms.arm(1, |it| it.log("softly")).arm(3, |it| it.log("with a bang")))
            .race(|arms| {
                arms.arm(|it| it.wait(Duration::from_millis(200)), |it| it.log("by itself"))
                    .arm(|it| it.wait_for("slam"), |it| it)
            })
    })
}

fn door() -> Result<Machine<Lines>, Error> {
    Machine::<Lines>::builder("Door")
        .var("wear", Percent(0))
        .event::<i64>("kick")
        .when(|_, cx| cx.get::<Percent>("wear").0 >= 100, Door::Broken)
        .urgent()
        .on("kick", Target::push(Door::Jammed))
        .then(|_, cx| cx.set("wear", cx.get::<i64>("wear") + cx.payload::<i64>().unwrap()))
        .state(Door::Shut, |s| s.on("pull", Door::Open))
        .state(Door::Open, swinging)
        .state(Door::Jammed, |s| s.blocks(Door::Shut).after(Ticks(2), Target::pop()))
        .final_state(Door::Broken, |s| s.enter(|lines, _| lines.push("splinters".into())))
        .build()
}

struct Frame<'a> {
    lines: &'a mut Lines,
}

impl Borrows for Frame<'static> {
    type Data<'w, 's> = Frame<'w>;
}

pub fn play() -> Result<Lines, Error> {
    let (door, mut world, mut lines) = (door()?, World::<Lines>::new(7), Lines::new());
    world.set_observer(|lines, record| lines.extend(crate::describe(record)));
    let front = world.spawn(door.agent().name("front").key(1).keep_history(), &mut lines)?;
    let clock = Machine::<Kept<u32>>::builder("Clock").update(|ticks, _| *ticks += 1).build()?;
    let clock = world.spawn(clock.with(100).name("clock").group("slow"), &mut lines)?;

    let pull = door.event_id("pull")?;
    assert_eq!(world.dispatch(front, &pull, &mut lines)?, Delivery::Taken);
    assert_eq!(world.dispatch(front, &pull, &mut lines)?, Delivery::Deferred);
    for tick in 1..=12 {
        if tick % 8 == 2 {
            world.send(front, ("kick", 60))?;
        } else if tick == 3 {
            let refused = world.goto(front, Door::Shut, &mut lines).unwrap_err();
            assert_eq!(refused.kind(), ErrorKind::Refused);
        }
        world.tick_group("default", TimeStep::hz(10), &mut lines).check()?;
    }
    world.tick_group("slow", Duration::from_secs(1), &mut lines).check()?;
    assert_eq!((world.status(front), world.context(clock)?), (Status::Ended, &101_u32));
    let view = world.agent(front)?;
    let last = view.history().filter_map(|it| Door::from_name(it.state()?)).last();
    lines.push(format!("{:?} {last:?} {}", view.get::<Percent>("wear")?, view.key()));
    world.despawn(front, &mut lines)?;
    assert_eq!(world.send(front, "pull").unwrap_err().kind(), ErrorKind::StaleAgent);

    let lamp = Machine::<Borrowed<Frame<'static>>>::builder("Lamp")
        .parallel("Lit", |s| {
            s.state("Colour", |s| s.states(["Red", "Blue"])).state("Beat", |s| {
                s.update(|frame, cx| frame.lines.push(format!("roll {}", cx.random_int(1..=1000))))
            })
        })
        .build()?;
    let mut lit = lamp.start(&mut Frame { lines: &mut lines })?;
    lit.tick(TimeStep::hz(60), &mut Frame { lines: &mut lines }).check()?;
    let edited = lamp.edit().edit_state("Red", |s| s.on("cool", "Blue")).build()?;
    assert!(lit.reload(&edited, &mut Frame { lines: &mut lines })?.is_empty());
    lit.dispatch("cool", &mut Frame { lines: &mut lines })?;
    lines.push(Vec::from_iter(lit.view()?.active()).join(" "));

    let broken = Machine::<()>::builder("Broken").state("A", |s| s.on("go", "B")).build();
    lines.push(broken.unwrap_err().code().into());
    Ok(lines)
}
