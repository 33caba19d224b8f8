import type { JSX } from "preact";
import type { Analysis, Candidate, Game, Holding } from "../answers";
import { faceOf } from "../board/cards";
import { Token } from "../board/token";
import { counted, duration, percent, signed, whole } from "../format";

interface Props {
  game: Game;
  analysis: Analysis;
  focus?: Candidate;
  onFocus: (candidate?: Candidate) => void;
  onMove: (move: string) => void;
}

export function Candidates({ game, analysis, focus, onFocus, onMove }: Props): JSX.Element {
  const { move, value, sims, seconds, candidates } = analysis;
  const leave = (): void => {
    onFocus();
  };
  return (
    <div class="candidates">
      <p>
        <b class="move">{move}</b>, with a value of <b>{signed(value)}</b>{" "}
        <small>
          {counted(sims, "simulation")} in {duration(seconds)}
        </small>
      </p>
      <div class="scroll short">
        <table onPointerLeave={leave}>
          <thead>
            <tr>
              <th />
              <th class="text">Move</th>
              <th>Visits</th>
              <th title="The mover's expected result, from −1 to 1">Value</th>
              <th title="The network's own chance of playing it">Prior</th>
            </tr>
          </thead>
          <tbody>
            {candidates.map((candidate, i) => {
              const enter = (): void => {
                onFocus(candidate);
              };
              return (
                <tr key={candidate.move} aria-current={candidate === focus} onPointerEnter={enter}>
                  <td class="faint">{i + 1}</td>
                  <td class="text">
                    <button
                      class="link move"
                      onFocus={enter}
                      onBlur={leave}
                      onClick={() => {
                        onMove(candidate.move);
                      }}
                    >
                      {candidate.move}
                    </button>
                  </td>
                  <td>{whole(candidate.visits)}</td>
                  <td>{signed(candidate.value)}</td>
                  <td>{percent(candidate.prior)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <h3>Expected line</h3>
      <p class="line">
        {(focus ?? candidates[0])?.line.map((step, i) => (
          <span key={i} class="move">
            <Token game={game} seat={step.seat} />
            {step.move}
          </span>
        ))}
      </p>
    </div>
  );
}

export function Holdings({ game, holdings }: { game: Game; holdings: Holding[] }): JSX.Element {
  const seats = [...new Set(holdings.map(({ seat }) => seat))];
  const held = (seat?: number): Holding[] => holdings.filter((each) => each.seat === seat);
  return (
    <table class="holdings">
      <thead>
        <tr>
          <th />
          {held(seats[0]).map(({ card }) => (
            <th key={card}>{faceOf(card)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {seats.map((seat) => (
          <tr key={seat}>
            <th>
              <Token game={game} seat={seat} />
            </th>
            {held(seat).map(({ card, chance }) => (
              <td key={card} style={{ "--share": chance }}>
                {whole(100 * chance)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
