#include "outback/tools/web/page.hpp"

#include "outback/engine/text.hpp"
#include "outback/nn/embedded.hpp"

namespace outback {
std::span<const EmbeddedFile> page_files();
}

namespace outback::web {

std::string page_html(const cli::Json& snapshot) {
  constexpr std::string_view slot = "@SNAPSHOT@";
  // In JSON a < can only be inside a string, where its escape keeps it from ending the script.
  const std::string answers = join(split(cli::json_text(snapshot), '<'), "\\u003c");
  std::string html(page_files()[0].bytes);
  return html.replace(html.find(slot), slot.size(), answers);
}

}  // namespace outback::web
