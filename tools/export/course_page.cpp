// The index of the course: its lessons in order, under their chapters.
#include <fmt/format.h>

#include "tools/drawing/markup.h"
#include "tools/export/html.h"
#include "tools/export/pages.h"

namespace framewalk {

std::string course_page(const std::vector<Demo>& lessons) {
  std::string chapters;
  for (auto lesson = lessons.begin(); lesson != lessons.end();) {
    const std::string& chapter = lesson->chapter;
    chapters += fmt::format("<section>\n<h2>{}</h2>\n<ol start=\"{}\">\n",
                            escaped(chapter.empty() ? "More programs" : chapter),
                            lesson - lessons.begin() + 1);
    for (; lesson != lessons.end() && lesson->chapter == chapter; ++lesson) {
      chapters += fmt::format("<li><a href=\"{}\">{}</a></li>\n", escaped(file_of(*lesson)),
                              escaped(lesson->title));
    }
    chapters += "</ol>\n</section>\n";
  }
  return html_document("The x86 stack, one instruction at a time", page_course_css,
                       filled(page_course_html, {{"chapters", chapters}}));
}

}  // namespace framewalk
