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
            id: base.to_init_gd().instance_id(),
            base,
        }
    }

    #[func(gd_self)]
    fn ready(this: Gd<Self>) {
        if !Engine::singleton().is_editor_hint() {
            start_when_ready(this.instance_id());
        }
    }

    /// A node that is being freed exits its states here, where its externs still find the scene.
    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        let has_agent = this.bind().agent().is_some();
        if has_agent && seating::is_doomed(&this.clone().upcast()) {
            Self::act(&this, starting::despawn);
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as It;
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
    pub(super) fn is_early(&self) -> bool {
        self.early.is_some() && self.behaviour.is_some() && self.agent().is_none()
    }

    /// It has been given an agent, or has failed to start. Returns what was asked before that.
    pub fn begin(&mut self) -> Vec<Request> {
        self.early.take().unwrap_or_default()
    }
}

/// A node is ready before its parent, whose `@onready` variables the externs will need.
fn start_when_ready(id: InstanceId) {
    let Some(node) = runtime::find::<EthogramAgent>(id) else { return };
    let others = [node.get_parent(), node.bind().target()];
    if let Some(mut other) = others.into_iter().flatten().find(|it| !it.is_node_ready()) {
        let again = Callable::from_fn("ethogram_start", move |_| start_when_ready(id));
        other.connect_flags("ready", &again, ConnectFlags::ONE_SHOT);
        return;
    }
    let has_behaviour = node.bind().behaviour.is_some();
    if has_behaviour && let Some(runtime) = report::checked(runtime::get()) {
        runtime.soon(move |world, runtime| starting::start(world, runtime, id));
    }
}

impl Drop for EthogramAgent {
    fn drop(&mut self) {
        let id = self.id;
        let orphan = move || {
            let Some(runtime) = runtime::existing() else { return };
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
