// The tabs above the text: what is selected, the events, and the externs.

import { type ReactNode, useEffect, useState } from "react";
import { Declarations } from "./Declarations";
import type { Editor } from "./Editor";
import { StateForm } from "./StateForm";
import { TransitionForm } from "./TransitionForm";

const TABS = ["Selection", "Events", "Externs"] as const;

export function Forms({ editor }: { editor: Editor }): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Selection");
  const { choice } = editor.view;
  useEffect(() => {
    if (choice) setTab("Selection");
  }, [choice]);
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
        {tab === "Selection" && <Selected key={JSON.stringify(choice)} editor={editor} />}
        {tab !== "Selection" && (
          <Declarations key={tab} editor={editor} ofEvents={tab === "Events"} />
        )}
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
