// The tabs above the text: what is selected, the events, and the externs.

import type { ReactNode } from "react";
import { Declarations } from "./Declarations";
import type { Editor } from "./Editor";
import { Of } from "./Field";
import { StateForm } from "./StateForm";
import { TransitionForm } from "./TransitionForm";

const TABS = ["Selection", "Events", "Externs"] as const;

export function Forms({ editor }: { editor: Editor }): ReactNode {
  const { choice, tab, setTab } = editor.view;
  const subject = tab === "Selection" ? [choice?.state, choice?.transition] : tab;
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
          key={JSON.stringify([tab, choice])}
          subject={[editor.sketch.file, editor.sketch.name, subject]}
        >
          {tab === "Selection" ? (
            <Selected editor={editor} />
          ) : (
            <Declarations editor={editor} ofEvents={tab === "Events"} />
          )}
        </Of>
      </div>
    </section>
  );
}

function Selected({ editor }: { editor: Editor }): ReactNode {
  const { choice } = editor.view;
  const card = editor.cardOf(choice?.state ?? null);
  const state = choice?.state === null ? 0 : card?.index;
  const transition = choice?.transition ?? -1;
  if (state !== undefined && editor.sketch.states[state]?.transitions[transition]) {
    return <TransitionForm editor={editor} id={{ state, transition }} />;
  }
  if (card) return <StateForm editor={editor} card={card} />;
  return (
    <p className="hint">
      Click a state, row or tag to change it. Drag a state&rsquo;s <b>+</b> to connect it, a row to
      retarget it, and a state onto another to nest it. Double-click to add a state.
    </p>
  );
}
