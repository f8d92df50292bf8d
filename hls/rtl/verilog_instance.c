// Instances of rtl_templates/, and the templates' own text under the design's prefix.
#include "rtl/verilog_module.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

static const char template_prefix[] = "weft_";

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// The next word at or after `text`, or NULL.
static const char *find_word(const char *text, size_t *length) {
  while (*text && !is_word_character(*text))
    text++;
  for (*length = 0; is_word_character(text[*length]);)
    ++*length;
  return *text ? text : NULL;
}

static bool has_word(const char *text, const char *word) {
  size_t length;
  for (; (text = find_word(text, &length)); text += length)
    if (length == strlen(word) && !strncmp(text, word, length))
      return true;
  return false;
}

// Verilator warns of a signal inside an instance that has the instance's name. A shell's core is no
// template; its instance is named as its module, which none of its signals is.
static const char *name_instance(Module *module, const Instance *instance) {
  const char *text = template_text(module->arena, instance->template), *name;
  do
    name = module_claim_name(module, instance->name ? instance->name : instance->template);
  while (text && has_word(text, name));
  return name;
}

// As the next one.
static bool has_same_port(const Connection *connection) {
  return !strcmp(connection[0].port, connection[1].port);
}

void print_instance(Module *module, const Instance *instance) {
  long start = stream_offset(module);
  new_paragraph(module);
  put(module, "%s_%s ", module->netlist->module, instance->template);
  FOR_EACH (parameter, instance->parameters)
    put(module, "%s.%s(%u)%s", parameter == instance->parameters.items ? "#(" : "", parameter->name,
        parameter->value, parameter == &LAST(instance->parameters) ? ") " : ", ");
  put(module, "%s (", name_instance(module, instance));
  end_line_with(module, NULL, instance->location);
  module->depth++;
  FOR_EACH (connection, instance->connections) {
    bool is_last = connection == &LAST(instance->connections);
    bool continues = connection != instance->connections.items && has_same_port(connection - 1);
    bool goes_on = !is_last && has_same_port(connection);
    if (!continues)
      put(module, ".%s(%s", connection->port, goes_on ? "{" : "");
    if (connection->is_output)
      put(module, "%s", module->nets[connection->node].name);
    else
      put_value(module, connection->node);
    if (goes_on)
      put(module, ", ");
    else
      print_line(module, "%s)%s", continues ? "}" : "", is_last ? "" : ",");
  }
  module->depth--;
  print_line(module, ");");
  index_lines_since(module, instance_live_output(instance, module->is_live), start);
}

static void need_template(Module *module, StringVector *needed, const char *template) {
  FOR_EACH (known, *needed)
    if (!strcmp(*known, template))
      return;
  if (template_text(module->arena, template))
    PUSH(module->arena, needed, template);
}

// Also notes the templates that this one instantiates.
static void print_template(Module *module, StringVector *needed, const char *text) {
  size_t length, prefix_length = strlen(template_prefix);
  fputc('\n', module->stream);
  for (const char *word = text; (word = find_word(word, &length)); word += length) {
    if (strncmp(word, template_prefix, prefix_length) != 0)
      continue;
    fprintf(module->stream, "%.*s%s_", (int)(word - text), text, module->netlist->module);
    text = word + prefix_length;
    need_template(module, needed, text_copy(module->arena, text, length - prefix_length));
  }
  fputs(text, module->stream);
}

void print_templates(Module *module) {
  StringVector needed = {0};
  FOR_EACH (instance, module->netlist->instances)
    if (instance_live_output(instance, module->is_live))
      need_template(module, &needed, instance->template);
  for (uint32_t index = 0; index < needed.count; index++)
    print_template(module, &needed, template_text(module->arena, needed.items[index]));
}
