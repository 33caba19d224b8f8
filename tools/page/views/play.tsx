import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Analysis, Candidate, OpenGame } from "../answers";
import { useAnswer } from "../ask";
import { layoutOf, seatName } from "../board/drawings";
import { Animated, travelMs } from "../board/motion";
import { Table } from "../board/table";
import { Candidates, marksOf } from "../parts/candidates";
import { Button, MoveField } from "../parts/fields";
import { HowToPlay } from "../parts/guide";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { outcome, Seats } from "../parts/seats";
import { link } from "../route";
import { useOpenGame } from "./open_game";
import { lastSetup } from "./setup";

function headline({ game, frame, seat }: OpenGame): string {
  if (frame.over && !frame.winners.includes(seat)) return outcome(game, frame);
  if (frame.over) return frame.winners.length > 1 ? "You and your partner win" : "You win";
  return frame.turn === seat ? "Your move" : `${seatName(game, frame.turn)} is thinking…`;
}

/** For a game that the server no longer has. With no hidden cards, its last board is all of it. */
function Gone({ last }: { last?: OpenGame }): JSX.Element {
  const isWhole = last && !last.frame.over && !last.frame.scene?.hands.length;
  return (
    <Panel>
      <h1>This game is no longer open</h1>
      <p role="alert">The server was started again, or another game took its place.</p>
      <div class="row">
        {isWhole && (
          <a
            class="button primary"
            href={lastSetup({
              game: last.game.spec,
              seat: last.seat,
              position: last.frame.position,
            })}
          >
            Play on from here
          </a>
        )}
        <a class="button" href={lastSetup()}>
          New game
        </a>
      </div>
    </Panel>
  );
}

function Game({ opened }: { opened: OpenGame }): JSX.Element {
  const animated = useContext(Animated);
  const layout = layoutOf(opened.game);
  const { state, motion, isBusy, isGone, refusal, trouble, act, retry } = useOpenGame(
    opened,
    (shown) => (animated && layout ? travelMs(layout, shown?.move.paths ?? []) + 350 : 0),
  );
  const { id, game, frame, seat, moves, seen, changes } = state;
  const play = (move: string): Promise<boolean> => act("move", { move });

  // Each press of the button is another question.
  const [wish, setWish] = useState({ changes: -1, attempt: 0 });
  const [pointed, setFocus] = useState<Candidate>();
  const [detailed, onDetailed] = useState(false);
  const asksHint = wish.changes === changes && !isBusy;
  const asked = useAnswer<Analysis>(asksHint ? { path: `games/${id}/hint`, body: wish } : null);
  const hint = asksHint && !asked.stale ? asked : undefined;
  const advice = hint?.value && { ...hint.value, candidates: hint.value.candidates.slice(0, 3) };
  const focus = advice?.candidates.find((candidate) => candidate === pointed);

  const sinceOwn = moves.slice(
    Math.max(
      0,
      moves.findLastIndex((move) => move.seat === seat),
    ),
  );
  if (isGone) {
    return (
      <div class="stage setup">
        <Table {...{ game, frame }} viewer={seat} />
        <aside>
          <Gone last={state} />
        </aside>
      </div>
    );
  }
  return (
    <div class="stage">
      <Table
        {...{ game, frame, motion }}
        viewer={seat}
        holder={seat}
        recent={sinceOwn}
        marks={advice && marksOf(advice.candidates, focus)}
        gestures={isBusy ? undefined : state.gestures}
        idle={seen ? undefined : headline(state) + (frame.over ? "." : "")}
        onMove={(move) => void play(move)}
      />
      <aside>
        <Panel>
          <h1>{headline(state)}</h1>
          <Problem error={trouble ?? refusal}>
            {!seen && !frame.over && !trouble && <button onClick={retry}>Try again</button>}
          </Problem>
          <div class="row">
            {frame.over ? (
              <a class="button primary" href={link("replay", { id, seat })}>
                Review the game
              </a>
            ) : (
              <Button
                enabled={seen !== null && !isBusy && (!asksHint || hint?.error !== undefined)}
                onPress={() => {
                  setWish({ changes, attempt: wish.attempt + 1 });
                }}
              >
                Hint
              </Button>
            )}
            <Button enabled={!isBusy && state.can_undo} onPress={() => void act("undo")}>
              Undo
            </Button>
            <HowToPlay game={game} />
            <a class="button" href={lastSetup()}>
              New game
            </a>
          </div>
        </Panel>
        {asksHint && (
          <Panel title="Hint">
            {advice && (
              <Candidates
                {...{ game, focus, detailed, onDetailed }}
                analysis={advice}
                onFocus={setFocus}
                onMove={(move) => void play(move)}
              />
            )}
            <Problem error={hint?.error} />
            {!hint && <p class="faint">Thinking…</p>}
          </Panel>
        )}
        <Panel>
          <Seats {...{ game, frame }} names={state.names} own={seat} />
          {moves.length > 0 && <MoveList game={game} moves={moves} />}
          {!frame.over && (
            <MoveField onMove={seen && !isBusy ? play : undefined}>
              <a
                class="button"
                href={seen ? link("analyse", { game: game.spec, ...seen, seat }) : undefined}
              >
                Analyse
              </a>
            </MoveField>
          )}
        </Panel>
      </aside>
    </div>
  );
}

export function Play({ id }: { id: string }): JSX.Element {
  const { value, error, gone } = useAnswer<OpenGame>({
    path: `games/${encodeURIComponent(id)}/state`,
  });
  if (value) return <Game opened={value} />;
  return gone ? <Gone /> : <Problem error={error} />;
}
