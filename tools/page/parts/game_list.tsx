import type { JSX } from "preact";
import type { GameList as Listed, ListedGame } from "../answers";
import { isReport, pollMs, useAnswer } from "../ask";
import { whole } from "../format";
import { amend, countIn, link } from "../route";
import { Button } from "./fields";
import { Problem } from "./panel";

const pageSize = 25;

function resultOf({ names, result, end }: ListedGame, seatNames: string[]): string {
  const winners = [...result.keys()].filter((seat) => result[seat] === 1);
  if (winners.length === 0) return end;
  const who = [...new Set(winners.map((seat) => names[seat]))].join(" and ");
  const seats = winners.map((seat) => seatNames[seat] ?? `seat ${seat}`).join(" and ");
  return `${who} (${seats})${end === "win" ? "" : `, ${end}`}`;
}

/** An empty name stands for any entrant. */
export function GameList(props: {
  folder: string;
  entrant?: string;
  opponent?: string;
  /** Whether A among Bs differs from B among As. */
  ordered?: boolean;
  query: URLSearchParams;
}): JSX.Element {
  const { folder, entrant = "", opponent = "", ordered = false } = props;
  const skip = countIn(props.query, "skip");
  const query = new URLSearchParams({ entrant, opponent, skip: String(skip) }).toString();
  const path = `folders/${folder}/games${isReport ? "" : `?${query}`}`;
  const { value, error } = useAnswer<Listed>({ path }, pollMs);
  if (!value) return <Problem error={error} />;

  // A report holds one list, of all the games that it can replay.
  const held = value.games.filter(({ sides }) =>
    ordered && opponent !== ""
      ? sides[0] === entrant && sides[1] === opponent
      : [entrant, opponent].every((name) => name === "" || sides.includes(name)),
  );
  const games = isReport ? held.slice(skip, skip + pageSize) : value.games;
  const total = isReport ? held.length : value.total;
  if (total === 0) return <p class="faint">{isReport ? "None in this report." : "None yet."}</p>;

  const turn = (title: string, to: number): JSX.Element => (
    <Button
      enabled={to >= 0 && to < total}
      onPress={() => {
        amend({ skip: to || null });
      }}
    >
      {title}
    </Button>
  );
  return (
    <>
      <div class="scroll" tabindex={0}>
        <table class="games">
          <thead>
            <tr>
              <th class="text">Game</th>
              <th class="text">{value.seat_names.join(" · ")}</th>
              <th class="text">Winner</th>
              <th>Moves</th>
            </tr>
          </thead>
          <tbody>
            {games.map((game) => (
              <tr key={game.number}>
                <td class="text">
                  <a href={link("replay", { folder, game: game.number, from: location.hash })}>
                    Game {whole(game.number)}
                  </a>
                </td>
                <td class="text">{game.names.join(" · ")}</td>
                <td class="text">{resultOf(game, value.seat_names)}</td>
                <td>{whole(game.moves)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row">
        <small class="grow">
          {whole(skip + 1)} to {whole(skip + games.length)} of {whole(total)}
          {isReport && " in this report"}
        </small>
        {total > pageSize && [turn("Previous", skip - pageSize), turn("Next", skip + pageSize)]}
      </div>
    </>
  );
}
