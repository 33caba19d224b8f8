import type { JSX } from "preact";
import type { Game, Plan } from "../answers";
import type { Answer } from "../ask";
import { useKeys } from "../keys";
import { Button } from "./fields";
import { MoveList } from "./move_list";
import { Panel, Problem } from "./panel";

interface Props {
  game: Game;
  answer: Answer<Plan>;
  /** How many of its moves the board shows as played. Undefined while no plan is asked for. */
  step?: number;
  onStep: (step: number | null) => void;
}

function summary({ moves, optimal }: Plan): string {
  const length = moves.length === 1 ? "1 move" : `${moves.length} moves`;
  const proof = optimal ? "No plan is shorter." : "There may be a shorter plan.";
  return `${length} to finish, if the others stand still. ${proof}`;
}

function Steps(props: Omit<Props, "answer"> & { plan: Plan; step: number }): JSX.Element {
  const { game, plan, step, onStep } = props;
  const go = (by: number) => () => {
    onStep(Math.max(0, Math.min(plan.moves.length, step + by)));
  };
  useKeys({ ArrowLeft: go(-1), ArrowRight: go(1) });
  return (
    <>
      <p class="plan">{summary(plan)}</p>
      <div class="row">
        <Button enabled={step > 0} onPress={go(-1)}>
          Previous
        </Button>
        <Button enabled={step < plan.moves.length} onPress={go(1)}>
          Next
        </Button>
      </div>
      <MoveList game={game} moves={plan.moves} ply={step} onSeek={onStep} />
    </>
  );
}

export function PlanPanel({ game, answer, step, onStep }: Props): JSX.Element {
  const { value: plan, error } = answer;
  const isOpen = step !== undefined;
  return (
    <Panel>
      <div class="row">
        <button
          onClick={() => {
            onStep(isOpen ? null : 0);
          }}
        >
          {isOpen ? "Close the plan" : "Plan the finish"}
        </button>
      </div>
      {isOpen && !plan && error === undefined && <p class="faint">Planning…</p>}
      {isOpen && plan && <Steps {...{ game, plan, step, onStep }} />}
      <Problem error={error} />
    </Panel>
  );
}
