// Turns a scene into a grid of cells, of any size.
#pragma once

#include "lib/view/scene.h"

namespace framewalk {

// Returns the scroll that it used, which is less than the scene's where the page ends sooner.
int draw_scene(Grid& grid, const Scene& scene);

}  // namespace framewalk
