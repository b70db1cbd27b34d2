//! What the engine tells the node.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::{EthogramAgent, Request};
use crate::{clock, report, runtime, seating, starting};

#[godot_api]
impl INode for EthogramAgent {
    fn init(base: Base<Node>) -> Self {
        Self {
            behaviour: None,
            machine: GString::new(),
            target_path: "..".into(),
            group: GString::new(),
            state: PhantomVar::default(),
            time_scale: PhantomVar::default(),
            memo: PhantomVar::default(),
            values: Vec::new(),
            early: Some(Vec::new()),
            last_path: None,
            id: base.to_init_gd().instance_id(),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as It;
        if what == It::ENTER_TREE && !Engine::singleton().is_editor_hint() {
            self.enter_the_tree();
        }
        let changes =
            [It::ENTER_TREE, It::EXIT_TREE, It::PAUSED, It::UNPAUSED, It::DISABLED, It::ENABLED];
        if let Some((runtime, agent)) = changes.contains(&what).then(|| self.agent()).flatten() {
            runtime.later(move |world, runtime| clock::follow(world, runtime, agent));
        }
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.read_property(&property)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        self.write_property(&property, value)
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.list_properties()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.offer_machines(property);
    }

    /// To revert a parameter is to stop overriding it, and so to follow the file's default.
    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.is_overridden(&property).then(Variant::nil)
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::strings(self.warnings())
    }
}

impl EthogramAgent {
    /// It listens to its own signals, since a script on the node would replace `_ready` and `_exit_tree`.
    fn enter_the_tree(&mut self) {
        let (id, is_first) = (self.id, self.last_path.replace(NodePath::default()).is_none());
        if is_first {
            let start = Callable::from_fn("ethogram_start", move |_| start_when_ready(id));
            self.base_mut().connect("ready", &start);
            self.base_mut().connect(
                "tree_exiting",
                &Callable::from_fn("ethogram_exit", move |_| exit_the_tree(id)),
            );
        } else if let Some((runtime, agent)) = self.agent() {
            runtime.later(move |_, runtime| seating::follow_target(runtime, agent));
        }
    }

    pub(super) fn is_early(&self) -> bool {
        self.early.is_some() && self.behaviour.is_some() && self.agent().is_none()
    }

    /// It has been given an agent, or has failed to start. Returns what was asked before that.
    pub fn begin(&mut self) -> Vec<Request> {
        self.early.take().unwrap_or_default()
    }
}

/// A node that is being freed exits its states here, where its externs still find the scene.
fn exit_the_tree(id: InstanceId) {
    let Some(mut node) = runtime::find::<EthogramAgent>(id) else { return };
    if node.bind().agent().is_none() {
        return;
    }
    if seating::is_doomed(&node.clone().upcast()) {
        EthogramAgent::act(&node, starting::despawn);
    } else {
        let path = node.get_path();
        node.bind_mut().last_path = Some(path);
    }
}

/// A node is ready before its parent, whose `@onready` variables the externs will need. A machine that
/// spawns waits for the whole scene, which takes no new nodes until then.
fn start_when_ready(id: InstanceId) {
    let node = runtime::find::<EthogramAgent>(id).filter(|it| it.bind().behaviour.is_some());
    let Some((node, runtime)) = node.and_then(|it| Some((it, report::checked(runtime::get())?)))
    else {
        return;
    };
    let spawns = node.bind().with_outline(|it| it.spawns).unwrap_or(false);
    let above = std::iter::successors(node.get_parent(), |it| it.get_parent());
    let mut others = above.take(if spawns { usize::MAX } else { 1 }).chain(node.bind().target());
    let Some(mut other) = others.find(|it| !it.is_node_ready()) else {
        return runtime.soon(move |world, runtime| starting::start(world, runtime, id));
    };
    runtime.starting.borrow_mut().unready.insert(id);
    let again = move |_: &[&Variant]| {
        let is_still_wanted = runtime.starting.borrow_mut().unready.remove(&id);
        if is_still_wanted {
            start_when_ready(id);
        }
    };
    other.connect_flags(
        "ready",
        &Callable::from_fn("ethogram_start", again),
        ConnectFlags::ONE_SHOT,
    );
}

impl Drop for EthogramAgent {
    fn drop(&mut self) {
        let id = self.id;
        let orphan = move || {
            let Some(runtime) = runtime::existing() else { return };
            runtime.starting.borrow_mut().unready.remove(&id);
            runtime.ties.borrow_mut().remains.remove(&id);
            let agent = runtime.ties.borrow().own_agent(id);
            agent.into_iter().for_each(|agent| starting::orphan(runtime, agent));
        };
        if godot::init::is_main_thread() {
            orphan();
        } else if self.early.is_none() {
            Callable::from_sync_fn("ethogram_end", move |_| orphan()).call_deferred(&[]);
        }
    }
}
