import type { JSX } from "preact";
import type { Game } from "../answers";
import { lookOf, seatName } from "./drawings";
import { Shape } from "./shape";

/** A seat's piece, at the size of a letter. */
export function Token({ game, seat }: { game: Game; seat: number }): JSX.Element {
  return (
    <svg class="token" viewBox="-.55 -.55 1.1 1.1" role="img" aria-label={seatName(game, seat)}>
      <Shape look={lookOf(game, seat)} />
    </svg>
  );
}
