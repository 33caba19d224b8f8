// All that is in front of a player: the board, a hand, what has just happened, and what to do now.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Frame, Game, Gesture, Move } from "../answers";
import { useKeys } from "../keys";
import { Board } from "./board";
import { Hand } from "./cards";
import { layoutOf } from "./drawings";
import type { Marks } from "./marks";
import { type Motion, useMotion } from "./motion";
import { useArrowKeys } from "./navigation";
import { usePicker } from "./picker";
import { Prompt } from "./prompt";
import { Token } from "./token";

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
  /** What to say while there is no move to make. */
  idle?: string;
  onMove?: (move: string) => void;
}

const none: never[] = [];

function Told({ game, moves }: { game: Game; moves: Move[] }): JSX.Element {
  return (
    <ol class="told" aria-label="The last moves" aria-live="polite">
      {moves.map(({ seat, told, captured, ends_deal: endsDeal }, i) => (
        <li key={`${i} ${told}`} class={captured && "captures"}>
          <Token game={game} seat={seat} /> {told}. {endsDeal && <b>New cards are dealt.</b>}
        </li>
      ))}
    </ol>
  );
}

export function Table(props: Props): JSX.Element {
  const {
    game,
    frame,
    viewer,
    holder,
    recent = none,
    marks,
    gestures = none,
    idle,
    onMove,
  } = props;
  const layout = frame.scene && layoutOf(game, viewer);
  const motion = useMotion(layout, props.motion);
  const picker = usePicker(layout, motion ? none : gestures, (move) => onMove?.(move));
  const element = useRef<HTMLElement>(null);
  useKeys({ Escape: picker.clear });
  useArrowKeys(
    element,
    [frame.position, ...[...picker.chosen, ...picker.next].map(({ id }) => id)].join(),
  );

  const scene = (motion?.before ?? frame).scene;
  const hand = holder === undefined ? undefined : frame.scene?.hands[holder];
  return (
    <section
      ref={element}
      class={`table ${hand === undefined ? "" : "with-hand"}`}
      data-position={frame.position}
    >
      {layout && scene ? (
        <Board {...{ game, layout, scene, picker, recent, motion, marks, onMove }} />
      ) : (
        <pre>{frame.picture ?? frame.position}</pre>
      )}
      <div class="tray">
        {hand !== undefined && <Hand cards={hand} hints={layout?.cardHints} picker={picker} />}
        {onMove && <Prompt {...{ game, frame, layout, picker, idle, onMove }} />}
        {props.recent && <Told game={game} moves={recent} />}
        {layout?.legend && <div class="legend">{layout.legend}</div>}
      </div>
    </section>
  );
}
