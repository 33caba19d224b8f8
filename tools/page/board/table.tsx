// All that is in front of a player: the board, a hand, and whatever the move still needs.

import type { JSX } from "preact";
import type { Frame, Game, Gesture, Move } from "../answers";
import { useKeys } from "../keys";
import { Board } from "./board";
import { Hand } from "./cards";
import { layoutOf } from "./drawings";
import type { Marks } from "./marks";
import { type Motion, useMotion } from "./motion";
import { usePicker } from "./picker";

interface Props {
  game: Game;
  frame: Frame;
  /** The seat at the bottom. */
  viewer?: number;
  /** Whose hand to lay out. */
  holder?: number;
  recent?: Move[];
  motion?: Motion;
  marks?: Marks;
  gestures?: Gesture[];
  onMove?: (move: string) => void;
}

const none: never[] = [];

export function Table(props: Props): JSX.Element {
  const { game, frame, viewer, holder, recent = none, marks, gestures = none, onMove } = props;
  const layout = frame.scene && layoutOf(game, viewer);
  const motion = useMotion(layout, props.motion);
  const picker = usePicker(layout, motion ? none : gestures, (move) => onMove?.(move));
  useKeys({ Escape: picker.clear });

  const scene = (motion?.before ?? frame).scene;
  const hand = holder === undefined ? undefined : frame.scene?.hands[holder];
  const wanted = picker.next.find(({ kind }) => kind !== "action");
  return (
    <section
      class={`table ${hand === undefined ? "" : "with-hand"}`}
      data-position={frame.position}
    >
      {layout && scene ? (
        <Board {...{ layout, scene, picker, recent, motion, marks }} />
      ) : (
        <pre>{frame.picture ?? frame.position}</pre>
      )}
      <div class="tray">
        {hand !== undefined && <Hand cards={hand} picker={picker} />}
        {onMove && (
          <div class="prompt" aria-live="polite">
            {wanted && layout?.prompt(wanted.kind, picker.chosen)}
            {layout && picker.rivals.length > 0 && "Which way?"}
            {picker.next
              .filter(({ kind }) => kind === "action")
              .map(({ id }) => (
                <button
                  key={id}
                  class="primary"
                  data-click={id}
                  onClick={() => {
                    picker.click(id);
                  }}
                >
                  {id}
                </button>
              ))}
            {picker.rivals.map(({ move, paths }) => (
              <button
                key={move}
                data-click={`move ${move}`}
                onClick={() => {
                  onMove(move);
                }}
              >
                {paths[0]?.mark ? `${paths[0].mark}: ${move}` : move}
              </button>
            ))}
            {picker.clear && <button onClick={picker.clear}>Cancel</button>}
          </div>
        )}
        {layout?.legend && <div class="legend">{layout.legend}</div>}
      </div>
    </section>
  );
}
