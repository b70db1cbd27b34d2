// Written from the Rust types by `UPDATE=1 cargo test -p ethogram-studio typescript`.

export type Routes = {
  "list": { question: null; answer: Listing };
  "create": { question: OfFile; answer: string };
  "open": { question: OfFile; answer: Stored };
  "save": { question: Save; answer: Saved };
  "keep": { question: Keep; answer: null };
  "kept": { question: OfFile; answer: Work | null };
  "read": { question: Texts; answer: Reading };
  "complete": { question: Pointing; answer: Completions };
  "hover": { question: Pointing; answer: [Spot, Description] | null };
  "copy": { question: Copying; answer: string };
  "edit": { question: Editing; answer: Edited };
  "problems": { question: { [key in string]: string }; answer: Array<Problem> };
  "session": { question: Question; answer: Frame };
};

export type Action = {
/**
 * `None` for a statement that is no call.
 */
mode: Mode | null,
/**
 * What comes before its values, or else its first line.
 */
title: string,
/**
 * `None` for a statement that only the text can change.
 */
arguments: Array<Argument> | null, line: number, };

export type Actions = { machine: string, state: string | null, isSequence: boolean, list: Array<Action>,
/**
 * How many of them can run. The others come after one that never lets the sequence go on.
 */
reached: number, };

export type Area = { kind: "wall" | "water" | "volume", name: string, corners: [[number, number], [number, number]], };

export type Argument = { name: string, ty: string,
/**
 * As it is written.
 */
value: string,
/**
 * All the values of its type, if they are few.
 */
choices: Array<string>, };

/**
 * An occasion to stop, in the agents of one machine and of its heirs.
 */
export type Break = { machine: string,
/**
 * `None` is any of them.
 */
agent: string | null, on: Occasion, };

/**
 * The reply to `machines`.
 */
export type Catalogue = { revision: string, machines: Array<Sketch>, files: Array<SourceText>,
/**
 * That of each file, by its name.
 */
versions: { [key in string]: number }, events: Array<Sendable>, };

/**
 * What sort of thing a word stands for.
 */
export type Category = "variant" | "field" | "variable" | "state" | "label" | "event" | "constant" | "function" | "type" | "machine" | "test" | "keyword";

/**
 * What to run: a scene, or one agent of a file's machine.
 */
export type Choice = { file: string, machine: string | null, };

export type Command = { "start": { choice: Choice, speed: number | null, } } | { "attach": string } | "stop" | "reload" | { "break": { old: Break | null, new: Break | null, } } | { "tell": Request } | Order;

export type Comparison = "==" | "!=" | "<" | ">";

/**
 * One of them.
 */
export type Completion = { category: Category, word: string, description: Description, };

/**
 * The words that could stand at a place.
 */
export type Completions = {
/**
 * The start of what has been typed of the word. They are not filtered by that.
 */
start: [number, number],
/**
 * The likelier sorts come first.
 */
words: Array<Completion>, };

export type Control = { "press": string } | { "release": string } | { "cursor": [number, number] } | { "aim": [number, number] } | "action" | "pause" | "resume" | "save" | "load" | "restart";

export type Copying = { machine: string, states: Array<string>, file: string, texts: { [key in string]: string }, };

/**
 * A declaration in the draft's own text, in the parts that a form shows.
 */
export type Declared = {
/**
 * That of its name.
 */
at: [number, number], name: string, written: string, sort: Sort,
/**
 * Those that hold it.
 */
machine: string | null, state: string | null,
/**
 * What is between its brackets.
 */
fields: string,
/**
 * A variable's type or an extern's result, as it is written.
 */
ty: string,
/**
 * A variable's type, even where none is written.
 */
inferred: string, value: string, };

/**
 * A declaration with no body, or else a type.
 */
export type Description = {
/**
 * On one line.
 */
code: string,
/**
 * The comment above the declaration, or at the end of its line.
 */
comment: string, };

/**
 * A change to a text. A `state` or `parent` of `None` is the machine itself. Names are plain, and
 * are quoted as need be; a trigger, guard, call or list of fields is written in the language.
 */
export type Edit = { "edit": "addMachine", name: string, } | { "edit": "declare", sort: Sort, name: string, rest: string, } | { "edit": "redeclare", at: [number, number], rest: string, } | { "edit": "undeclare", at: [number, number], } | { "edit": "addState", parent: string | null, name: string, } | { "edit": "renameState", state: string, name: string, } | { "edit": "rename", at: [number, number], name: string, } | { "edit": "setKind", state: string, kind: Shape, } | { "edit": "setInitial", state: string, } | { "edit": "nestState", state: string, parent: string | null, } | { "edit": "deleteStates", states: Array<string>, } | { "edit": "paste", parent: string | null, copied: string, } | { "edit": "addTransition", state: string | null, trigger: string, target: string, } | { "edit": "retarget", at: [number, number], target: string, old: string | null, } | { "edit": "setWay", at: [number, number], way: Way, target: string, } | { "edit": "swapTransitions", at: [number, number], } | { "edit": "setTrigger", at: [number, number], trigger: string, } | { "edit": "setGuard", at: [number, number], guard: string, } | { "edit": "setUrgent", at: [number, number], urgent: boolean, } | { "edit": "deleteTransition", at: [number, number], } | { "edit": "addAction", state: string | null, statement: string, } | { "edit": "setMode", state: string | null, index: number, mode: Mode, } | { "edit": "setArgument", state: string | null, index: number, position: number, value: string, } | { "edit": "swapActions", state: string | null, index: number, } | { "edit": "removeAction", state: string | null, index: number, };

export type Edited = { text: string, reading: Reading,
/**
 * The new texts of other files that mention what was renamed.
 */
others: { [key in string]: string },
/**
 * The scenes that have errors after a rename, which are the user's to change.
 */
scenes: Array<string>, };

export type Editing = { machine: string, edit: Edit, file: string, texts: { [key in string]: string }, };

/**
 * One record.
 */
export type Entry = { number: number, tick: number, agent: string, name: string, kind: string, state: string | null, text: string, cause: string | null, place: Line | null,
/**
 * That of the text which the place is in.
 */
version: number | null, };

export type Field = { name: string, type: string, variants: Array<string>, };

/**
 * The picked agent's body.
 */
export type Focus = { at: [number, number], radius: number, sight: number,
/**
 * Where it faces, and the angle that it sees.
 */
cone: [[number, number], number] | null, path: Array<[number, number]>, };

/**
 * A game's replies are passed on as it gave them.
 */
export type Frame = { view: View | null,
/**
 * Why the view is missing or old.
 */
silence: string | null,
/**
 * Unless the page has it already.
 */
machines: Machines | null, run: Run | null,
/**
 * The address of the game that it is attached to.
 */
game: string | null, breaks: Array<Break>, notice: Notice | null, };

export type Inspection = { id: string, name: string, machine: string, group: string, status: string, fault: string | null,
/**
 * The machine itself, then its active states in source order.
 */
active: Array<RunningState>,
/**
 * What is below them on the stack, highest first.
 */
paused: Array<Array<RunningState>>, variables: Array<Variable>, mail: Array<Letter>, unlisted_mail: number, };

export type Keep = { file: string, work: Work | null, };

export type Label = { at: [number, number], radius: number, name: string, state: string | null, };

export type Letter = { kind: string, text: string,
/**
 * The receiver of delayed mail, or the state that keeps a deferred event.
 */
party: string | null, left: string | null, };

export type Line = { file: string, line: number, column: number, };

export type Listed = { id: string, name: string, machine: string, status: string, states: string, };

export type Listing = { machines: Array<string>, scenes: Array<string>,
/**
 * The machine files that have work which was never saved.
 */
unsaved: Array<string>,
/**
 * It changes when any of the files does.
 */
stamp: string, };

/**
 * Which part of a world to show.
 */
export type Look = {
/**
 * The agent to inspect. With none, it is the first that is listed.
 */
agent: string | null,
/**
 * Lists only the agents that have this in their name, machine or active states.
 */
search: string,
/**
 * Whether the timeline is only that of the inspected agent.
 */
alone: boolean,
/**
 * The last tick of the timeline.
 */
until: number | null, };

export type Machines = { catalogue: Catalogue,
/**
 * For each of the machines' files that is among the open ones, its name there.
 */
files: { [key in string]: string }, };

/**
 * How an action runs.
 */
export type Mode = "instant" | "timed" | "everyTick";

/**
 * Something to tell the user once.
 */
export type Notice = { tone: Tone, title: string, details: string, };

export type Occasion = { "kind": "enter", state: string, } | { "kind": "transition", state: string | null, trigger: string, target: string | null, } | { "kind": "line", file: string, text: string, nth: number, } | { "kind": "value", variable: string, comparison: Comparison, value: string, };

export type OfFile = { file: string, };

export type Order = { "play": number } | "pause" | "step" | { "seek": number } | { "controls": Array<Control> } | { "answer": { name: string, value: string, } } | { "hold": { action: string, is_held: boolean, } } | { "finish": string };

/**
 * The template or base in whose text something stands, if that is not the machine's own.
 */
export type Origin = { name: string, file: string, };

/**
 * A declared transition, for a form that shows each part on one line.
 */
export type Parts = { at: [number, number], isUrgent: boolean, trigger: string,
/**
 * `None` for a `when`, whose condition is its trigger.
 */
guard: string | null, };

export type Picture = { bounds: [[number, number], [number, number]], areas: Array<Area>,
/**
 * By machine, the id, x, y and radius of each body, the last three in hundredths. They are
 * most of a crowd's frame, so they are one text.
 */
crowds: Array<[string, string]>, labels: Array<Label>, focus: Focus | null,
/**
 * Each position and velocity.
 */
projectiles: Array<[[number, number], [number, number]]>, cursor: [number, number] | null, aim: [number, number] | null, };

export type Pointing = { at: [number, number], file: string, texts: { [key in string]: string }, };

/**
 * An error or a warning.
 */
export type Problem = { isError: boolean, code: string, message: string, help: string | null,
/**
 * It may be in a file that this one imports.
 */
spot: Spot | null,
/**
 * Code that carries out the help, in the place of what is at the spot.
 */
replacement: string | null,
/**
 * Another spot that explains this one, and how.
 */
related: [Spot, string] | null, };

export type Question = { command: Command | null, look: Look,
/**
 * That of the machines which the page has.
 */
revision: string | null, };

/**
 * A text's machines, problems and colours, and the events and externs that it can use.
 */
export type Reading = { machines: Array<Sketch>, problems: Array<Problem>, highlights: Array<[number, number, string]>, events: Array<Signature>, externs: Array<Signature>, declared: Array<Declared>,
/**
 * For each of its machines, the variables that are declared at its top or at a base's.
 */
variables: Array<[string, Array<string>]>, transitions: Array<Parts>, actions: Array<Actions>,
/**
 * The lines that have a `log` or an `await`, and so can have a break.
 */
stops: Array<number>, };

/**
 * What the studio asks. Values are texts, as [`read_value`](super::read_value) takes them.
 */
export type Request = { "ask": "look" } & Look | { "ask": "machines", } | { "ask": "send",
/**
 * `None` is everyone.
 */
agent: string | null, event: string, payload: Array<string>, } | { "ask": "set", agent: string, variable: string, value: string, } | { "ask": "force", agent: string, state: string, } | { "ask": "reload", files: Array<SourceText>, } | { "ask": "breaks", breaks: Array<Break>, } | { "ask": "pause", } | { "ask": "step", } | { "ask": "resume", };

/**
 * What the page shows of a run, beside the view of its world.
 */
export type Run = { choice: Choice, isPlaying: boolean,
/**
 * The ticks that are kept, and their size.
 */
first: number, last: number, bytes: number, answers: Array<Variable>,
/**
 * Those that have stand-ins, and whether each is held.
 */
actions: Array<[string, boolean]>, picture: Picture | null, };

export type RunningState = { name: string, depth: number, place: Line, elapsed: string, waits: Array<Wait>, };

export type Save = { file: string, work: Work, };

export type Saved = { version: string,
/**
 * Why the layout was not saved, though the text was.
 */
trouble: string | null, };

export type Sendable = { name: string, fields: Array<Field>, };

/**
 * The kinds of state that have a body.
 */
export type Shape = "state" | "parallel" | "final";

export type Signature = { name: string,
/**
 * The name as a text must spell it.
 */
written: string, fields: Array<[string, string]>,
/**
 * Its name with a zero for each field, to start a call from.
 */
sample: string, isAction: boolean,
/**
 * Whether this text declares it.
 */
isOwn: boolean, };

/**
 * A machine. States refer to each other by their index in `states`, where the machine is first.
 */
export type Sketch = { name: string, file: string, states: Array<State>, };

/**
 * What a form can declare.
 */
export type Sort = "event" | "function" | "action" | "variable" | "parameter";

/**
 * A source, by the name that the game loaded it under.
 */
export type SourceText = { name: string, text: string, };

/**
 * A stretch of a file.
 */
export type Spot = { file: string, start: [number, number], end: [number, number], };

export type State = { name: string, kind: string, parent: number | null, line: number, initial: Array<number>, transitions: Array<Transition>, origin?: Origin | null,
/**
 * The one that it is a use of.
 */
template?: string | null,
/**
 * `inherited`, `extended` or `overridden`.
 */
inheritance?: string | null,
/**
 * A line for each hook and label. Only an editor knows this and the next.
 */
does?: Array<string>, has_error?: boolean, };

/**
 * What the disk has.
 */
export type Stored = { text: string,
/**
 * Tells this content of the file from any other. `None` if there is no file.
 */
version: string | null, positions: { [key in string]: { [key in string]: [number, number] } },
/**
 * Why the layout cannot be read.
 */
trouble: string | null, };

/**
 * A file, and the page's text for it and for each other file that is not saved.
 */
export type Texts = { file: string, texts: { [key in string]: string }, };

export type Tone = "plain" | "bad";

export type Transition = { trigger: string, operation: string | null, targets: Array<number>, restarts: boolean, is_statement: boolean, line: number, column: number, origin?: Origin | null, };

/**
 * A value that can be changed, with what a form needs to know of its type.
 */
export type Variable = { name: string, type: string, value: string, variants: Array<string>, };

/**
 * The reply to `look`.
 */
export type View = { tick: number, time: string, revision: string, population: number, is_crowd: boolean, matches: number, agents: Array<Listed>,
/**
 * By machine and innermost state, how many agents are there.
 */
census: Array<[string, string, number]>, inspected: Inspection | null,
/**
 * The same agent after the tick `until`, if that is remembered, and the first tick that is.
 */
then: Inspection | null, remembered_from: number | null,
/**
 * Of its variables: the name, the value before, and the tick.
 */
changes: Array<[string, string, number]>, timeline: Array<Entry>, is_paused: boolean,
/**
 * The break that it has stopped at.
 */
stop: Entry | null,
/**
 * For each break, why it can never be met.
 */
flaws: Array<string | null>, };

/**
 * A label or a branch of one that stands still, or a transition that counts time.
 */
export type Wait = { kind: string, label: string | null,
/**
 * The first line of what was written there.
 */
source: string | null,
/**
 * The event or the host action that is awaited.
 */
subject: string | null, place: Line, left: string | null, locals: Array<[string, string]>, };

/**
 * What a transition does with its target.
 */
export type Way = "goto" | "push" | "restart" | "pop" | "stay";

/**
 * What the page has, and what that was made from.
 */
export type Work = { text: string, positions: { [key in string]: { [key in string]: [number, number] } }, oldVersion: string | null, oldPositions: { [key in string]: { [key in string]: [number, number] } }, };
