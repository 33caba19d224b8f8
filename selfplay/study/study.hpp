#pragma once

#include "outback/selfplay/study/findings.hpp"

namespace outback {

// Trains and rates whatever the study's folder lacks, and writes its findings there. Throws
// Interrupted once `stop` is set. The same request then goes on from where it was.
StudyFindings run_study(const StudyRequest& request, BotFactory& factory, std::atomic<bool>& stop,
                        Observer& observer);

}  // namespace outback
