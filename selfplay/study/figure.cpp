#include "outback/selfplay/study/figure.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "outback/engine/base/display.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

// The page's.
constexpr std::array<std::string_view, 7> curve_colours{"#d9622b", "#2f86d6", "#2a9d68", "#a266d9",
                                                        "#c79a12", "#d6528f", "#1fa3ad"};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  std::string escaped;
  for (const char c : Json::parse(json_text(Json(printable(text)))).get<std::string>())
    escaped += c == '<' || c == '>' || c == '&' ? formatted("&#{};", int{c}) : std::string{c};
  return formatted(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)"
                   "\n",
                   x, y, anchor, escaped);
}

// The least of 1, 2 or 5 times a power of ten that covers the span in seven steps.
double round_step(double span, double least) {
  double step = least;
  for (int i = 0; span / step > 7; ++i) step *= i % 3 == 1 ? 2.5 : 2;
  return step;
}

// As on the page: once the colours are used up, a dash, and then a dash with more and more dots.
std::string curve_dashes(std::size_t index) {
  const std::size_t lap = index / curve_colours.size();
  std::string dashes = lap == 0 ? "none" : "8 3";
  for (std::size_t dot = 1; dot < lap; ++dot) dashes += " 2 3";
  return dashes;
}

// The plotting area. Both axes are linear, as on the page.
class CurveFrame {
 public:
  static constexpr double left = 64;
  static constexpr double right = 610;
  static constexpr double top = 16;
  static constexpr double bottom = 316;

  explicit CurveFrame(const StudyFindings& findings) : by_time_(findings.by_time) {
    for (const auto& arm : findings.arms) {
      for (const auto& point : arm.curve) {
        low_ = std::min(low_, point.elo.mean - point.elo.error.value_or(0));
        high_ = std::max(high_, point.elo.mean + point.elo.error.value_or(0));
        longest_ = std::max(longest_, training(point));
      }
    }
    step_ = round_step(high_ - low_, 1);
    low_ = step_ * std::floor(low_ / step_);
    high_ = step_ * std::ceil(high_ / step_);
  }

  double x(double trained) const { return std::lerp(left, right, trained / longest_); }
  double y(double elo) const { return std::lerp(bottom, top, (elo - low_) / (high_ - low_)); }

  std::string grid() const {
    std::string svg;
    for (int line = 0; low_ + line * step_ <= high_; ++line) {
      const double elo = low_ + line * step_;
      svg += formatted(R"(<path d="M{} {:.1f}H{}" stroke="{}"/>)"
                       "\n",
                       left, y(elo), right, elo == 0 ? "#999" : "#e4e4e4");
      svg += svg_text(left - 8, y(elo) + 4, "end", elo == 0 ? "0" : formatted("{:+.0f}", elo));
    }
    const double across = round_step(longest_, by_time_ ? 0.001 : 1);
    for (int tick = 0; tick * across <= longest_; ++tick) {
      const double at = tick * across;
      svg += svg_text(x(at), bottom + 18, "middle",
                      by_time_ ? formatted("{:g} s", at) : with_commas(std::llround(at)));
    }
    return svg;
  }

  // So many errors above the curve.
  std::vector<std::string> points(const StudyFindings::Row& arm, double errors) const {
    std::vector<std::string> listed;
    listed.reserve(arm.curve.size());
    for (const auto& point : arm.curve) {
      listed.push_back(formatted("{:.1f},{:.1f}", x(training(point)),
                                 y(point.elo.mean + errors * point.elo.error.value_or(0))));
    }
    return listed;
  }

 private:
  double training(const StudyFindings::Point& point) const {
    return by_time_ ? point.seconds : point.games;
  }

  bool by_time_;
  double longest_ = 0.001;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

}  // namespace

std::string learning_curves_svg(const StudyFindings& findings) {
  constexpr double legend_top = CurveFrame::bottom + 66;
  constexpr double line_height = 18;
  const CurveFrame frame(findings);
  std::string svg = formatted(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {0}" width="640" height="{0}" font-family="sans-serif" font-size="12">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      "\n",
      legend_top + line_height * static_cast<double>(findings.arms.size()));
  svg += frame.grid();
  svg += svg_text((CurveFrame::left + CurveFrame::right) / 2, CurveFrame::bottom + 38, "middle",
                  formatted("{} of training. Bands are 95% intervals over {} seeds.",
                            findings.by_time ? "Time" : "Games", findings.arms[0].elos.size()));
  svg += svg_text(4, (CurveFrame::top + CurveFrame::bottom) / 2, "start", "Elo");

  for (std::size_t i = 0; i < findings.arms.size(); ++i) {
    const auto& arm = findings.arms[i];
    const std::string_view colour = curve_colours[i % curve_colours.size()];
    const std::string stroke =
        formatted(R"(fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}")", colour,
                  curve_dashes(i));
    const std::vector<std::string> lower = frame.points(arm, -1);
    const double y = legend_top + line_height * static_cast<double>(i);
    svg +=
        formatted(R"(<polygon points="{} {}" fill="{}" fill-opacity="0.15"/>)"
                  "\n",
                  join(frame.points(arm, 1), " "), join(std::views::reverse(lower), " "), colour);
    svg += formatted(R"(<polyline points="{}" {}/>)"
                     "\n",
                     join(frame.points(arm, 0), " "), stroke);
    svg += formatted(R"(<path d="M{} {}h24" {}/>)"
                     "\n",
                     CurveFrame::left, y - 4, stroke);
    svg += svg_text(CurveFrame::left + 32, y, "start", arm.label);
  }
  return svg + "</svg>\n";
}

}  // namespace outback
