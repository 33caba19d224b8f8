#pragma once

#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/study/plan.hpp"

namespace outback {

// Takes every run through the stages that it lacks. Throws Interrupted after a stop, with all
// saved.
void train_study(const AnyGame& game, const StudyPlan& plan, Observer& observer);

}  // namespace outback
