/* C, where the keywords of C++ are names. */
/* RUN: umlaut-cc -std=c89 -Wall -Wextra -Wpedantic -Werror -S -emit-llvm -o - %s | python3 %S/Inputs/arrived.py %s | FileCheck %s
 */
#include "Inputs/tags.h"
MODULE(alone);
struct handle;
/* CHECK: declare {{.*}}@before(i64 "tag.handle")
 */
void before(struct handle);
struct PARAMETER(handle) handle { long value; };
struct device { ACCESS(class) int class; ACCESS(private) int private; };
FUNCTION(delete) void delete(PARAMETER(this) struct device *this, int *try) {
  VARIABLE(virtual) int virtual = 1;
  VARIABLE(template) struct handle template;
  ACCESS(try) try[0] = this->class + this->private;
  template.value = virtual;
  before(template);
}
