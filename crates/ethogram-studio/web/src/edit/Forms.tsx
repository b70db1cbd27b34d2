// The tabs above the text: what is selected, the variables, the events and the externs.

import type { ReactNode } from "react";
import { Copied } from "./Copied";
import { Declarations, SORTS } from "./Declarations";
import type { Editor } from "./Editor";
import { Of } from "./Field";
import { StateForm } from "./StateForm";
import { TransitionForm } from "./TransitionForm";

const TABS = ["Selection", ...Object.keys(SORTS)];

export function Forms({ editor }: { editor: Editor }): ReactNode {
  const { choice, tab, setTab } = editor.view;
  const subject = tab === "Selection" ? [choice?.state, choice?.transition] : tab;
  const sorts = Object.entries(SORTS).find(([name]) => name === tab)?.[1];
  return (
    <section className="forms">
      <div role="tablist">
        {TABS.map((name) => (
          <button key={name} role="tab" aria-selected={name === tab} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel">
        <Of
          key={JSON.stringify([subject, choice?.isNew])}
          subject={[editor.sketch.file, editor.sketch.name, subject]}
        >
          {sorts ? <Declarations {...{ editor, sorts }} /> : <Selected editor={editor} />}
        </Of>
      </div>
    </section>
  );
}

function Selected({ editor }: { editor: Editor }): ReactNode {
  const { choice } = editor.view;
  const card = editor.cardOf(choice?.state ?? null);
  const state = choice ? editor.indexOf(choice.state) : -1;
  const transition = choice?.transition ?? -1;
  if (editor.sketch.states[state]?.transitions[transition]) {
    return <TransitionForm editor={editor} id={{ state, transition }} />;
  }
  if (editor.selected.length > 1) {
    return (
      <p className="hint">Selected: {editor.selected.join(", ")}. Drag, copy or delete them.</p>
    );
  }
  const { origin, line = 0 } = editor.sketch.states[state] ?? {};
  if (card && origin && !editor.isOwn(card)) return <Copied {...{ editor, origin, line }} />;
  if (card) return <StateForm editor={editor} card={card} />;
  return (
    <p className="hint">
      Click a state, row or tag to change it. Drag a state&rsquo;s <b>+</b> to connect it, a row to
      retarget it, and a state onto another to nest it. Double-click to add a state, and Shift-click
      to select several.
    </p>
  );
}
