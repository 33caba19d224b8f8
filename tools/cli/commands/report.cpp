#include "outback/engine/base/files.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/server_options.hpp"
#include "outback/tools/server/api.hpp"
#include "outback/tools/server/page.hpp"

namespace outback::cli {
namespace {

// The name keeps a slip from writing over a run's own files.
[[maybe_unused]] void require_writable(const std::filesystem::path& out) {
  const std::string extension = lowercase(out.extension().string());
  if (extension != ".html" && extension != ".htm")
    refuse("--out must name an .html file, not {}", quote(out.string()));
  if (std::filesystem::is_directory(out)) refuse("--out names a folder, {}", quote(out.string()));
}

int report_main(const Arguments& arguments) {
  if constexpr (server::has_page) {
    const std::filesystem::path out = arguments.find("--out").value_or("report.html");
    require_writable(out);
    if (!arguments.has("DIR"))
      refuse("name a run, a tournament or a study, as in 'outback report runs/first'");
    Progress progress;
    const Json snapshot =
        server::Api(server_options(arguments))
            .snapshot(arguments.integer("--games", 0, 1000).value_or(20), [&](double done) {
              progress.update(done, [] { return "reviewing games"; });
            });
    const std::size_t folders = snapshot["folders"].size();
    if (folders == 0) {
      refuse("there is no run, tournament or study in {}", quote(join(arguments.all("DIR"), ", ")));
    }
    const std::string html = server::page_html(snapshot);
    if (out.has_parent_path()) make_folder(out.parent_path());
    write_file(out, html);
    if (arguments.json()) {
      print({{"file", out.string()}, {"folders", folders}, {"bytes", html.size()}});
    } else {
      print_text(formatted("Wrote {} ({} kB).", printable(out.string()),
                           with_commas(std::ssize(html) / 1000)));
    }
    return exit_done;
  }
  refuse("{}", server::no_page);
}

}  // namespace

Command report_command() {
  return {
      "report",
      "Write runs, tournaments or studies as one HTML file that opens offline",
      "outback report runs/first runs/cup --out report.html",
      {{"DIR", "Runs, tournaments and studies, or folders of them", "", Need::any_number},
       {"--out", "The file to write (default: report.html)", "FILE"},
       {"--games", "How many of each tournament's games to include for replay (default: 20)", "N"}},
      report_main};
}

}  // namespace outback::cli
