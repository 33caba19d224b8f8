import type { JSX } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Analysis, Candidate, Sitting } from "../answers";
import { ask, useAnswer } from "../ask";
import { layoutOf, seatName } from "../board/drawings";
import { Animated, type Motion, travelMs } from "../board/motion";
import { Table } from "../board/table";
import { Candidates } from "../parts/candidates";
import { MoveField } from "../parts/fields";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { outcome, Seats } from "../parts/seats";
import { link } from "../route";

interface Shown {
  sitting: Sitting;
  motion?: Motion;
  wantsHint?: boolean;
}

function follow(before: Sitting, sitting: Sitting): Shown {
  const move = sitting.moves.length === before.moves.length + 1 && sitting.moves.at(-1);
  return { sitting, motion: move ? { before: before.frame, move } : undefined };
}

function headline({ game, frame, seat }: Sitting): string {
  if (frame.over) return frame.winners.includes(seat) ? "You win" : outcome(game, frame);
  return frame.turn === seat ? "Your move" : `${seatName(game, frame.turn)} is thinking…`;
}

function Game({ opened }: { opened: Sitting }): JSX.Element {
  const [shown, setShown] = useState<Shown>({ sitting: opened });
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const [focus, setFocus] = useState<Candidate>();
  const animated = useContext(Animated);
  const { sitting, motion } = shown;
  const { id, game, frame, seat, moves, seen } = sitting;

  const act = async (action: string, body = {}): Promise<boolean> => {
    setBusy(true);
    const answer = await ask<Sitting>({ path: `games/${id}/${action}`, body });
    if (answer.value) setShown(follow(sitting, answer.value));
    setError(answer.error);
    setFocus(undefined);
    setBusy(false);
    return answer.value !== undefined;
  };
  const play = (move: string): Promise<boolean> => act("move", { move });

  // A bot thinks while the move before is still being shown. Undoing calls its search off.
  const botsTurn = !frame.over && frame.turn !== seat;
  const botMayMove = botsTurn && !busy && error === undefined;
  const layout = layoutOf(game);
  const pauseMs = animated && layout ? travelMs(layout, motion?.move.paths ?? []) + 350 : 0;
  useLayoutEffect(() => {
    if (!botMayMove) return;
    const controller = new AbortController();
    const path = `games/${sitting.id}/bot`;
    const pause = new Promise((resolve) => setTimeout(resolve, pauseMs));
    void Promise.all([ask<Sitting>({ path, body: {} }, controller.signal), pause]).then(
      ([answer]) => {
        if (controller.signal.aborted) return;
        if (answer.value) setShown(follow(sitting, answer.value));
        setError(answer.error);
      },
    );
    return () => {
      controller.abort();
    };
  }, [sitting, botMayMove, pauseMs]);

  const asksHint = shown.wantsHint === true && !busy;
  const hint = useAnswer<Analysis>(asksHint ? { path: `games/${id}/hint`, body: {} } : null);
  const advice = asksHint && !hint.stale ? hint.value : undefined;
  const sinceOwn = moves.slice(Math.max(0, moves.findLastIndex((move) => move.seat === seat) + 1));

  return (
    <div class="stage">
      <Table
        {...{ game, frame, motion }}
        viewer={seat}
        holder={seat}
        recent={sinceOwn.length > 0 ? sinceOwn : moves.slice(-1)}
        marks={advice && { candidates: advice.candidates.slice(0, 3), focus }}
        gestures={busy ? undefined : sitting.gestures}
        onMove={(move) => void play(move)}
      />
      <aside>
        <Panel>
          <h1 aria-live="polite">{headline(sitting)}</h1>
          <Seats game={game} frame={frame} names={sitting.names} />
          <Problem error={error ?? hint.error}>
            {botsTurn && <button onClick={() => void act("bot")}>Try again</button>}
          </Problem>
          <div class="row">
            <button disabled={busy || !sitting.can_undo} onClick={() => void act("undo")}>
              Undo
            </button>
            {frame.over ? (
              <a class="button primary" href={link("replay", { id, seat })}>
                Replay
              </a>
            ) : (
              <button
                disabled={!seen || busy || shown.wantsHint}
                onClick={() => {
                  setShown({ ...shown, wantsHint: true });
                }}
              >
                Hint
              </button>
            )}
            {!frame.over && (
              <a
                class="button"
                href={seen ? link("analyse", { game: game.spec, ...seen, seat }) : undefined}
              >
                Analyse
              </a>
            )}
            <a class="button" href={link("play")}>
              New game
            </a>
          </div>
          {!frame.over && <MoveField onMove={seen && !busy ? play : undefined} />}
        </Panel>
        {asksHint && (
          <Panel title="Hint">
            {advice ? (
              <Candidates
                {...{ game, focus }}
                analysis={{ ...advice, candidates: advice.candidates.slice(0, 3) }}
                onFocus={setFocus}
                onMove={(move) => void play(move)}
              />
            ) : (
              <p class="faint">Thinking…</p>
            )}
          </Panel>
        )}
        {moves.length > 0 && (
          <Panel title="Moves">
            <MoveList game={game} moves={moves} />
          </Panel>
        )}
      </aside>
    </div>
  );
}

export function Play({ id }: { id: string }): JSX.Element {
  const { value, error } = useAnswer<Sitting>({ path: `games/${encodeURIComponent(id)}/state` });
  if (value) return <Game opened={value} />;
  return (
    <Problem error={error}>
      <a href={link("play")}>New game</a>
    </Problem>
  );
}
