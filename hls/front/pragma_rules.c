#include "front/pragma_rules.h"

#define OPTIONS(...) ((const OptionRule[]){__VA_ARGS__, {0}})
#define OPTION(spelling, which, kind, ...)                                                         \
  {.name = (spelling), .key = (which), .value = (kind), __VA_ARGS__}
#define FLAG(name, key) OPTION(name, key, VALUE_FLAG, )
#define NUMBER(name, key, ...) OPTION(name, key, VALUE_NUMBER, __VA_ARGS__)
#define KEYWORD(name, key, ...) OPTION(name, key, VALUE_KEYWORD, .choices = __VA_ARGS__)
#define IGNORED(name) OPTION(name, KEY_IGNORED, VALUE_NAME, )
#define REQUIRED .is_required = true
#define VARIABLE OPTION("variable", KEY_VARIABLE, VALUE_VARIABLE, REQUIRED)
#define OFF FLAG("off", KEY_OFF)
#define LATENCY NUMBER("latency", KEY_LATENCY, .most = LONGEST_WAIT)

#define STORAGE_TYPES "ram_1p ram_1wnr ram_2p ram_s2p ram_t2p rom_1p rom_2p rom_np"

enum { LONGEST_WAIT = 1024, LONGEST_BURST = 256 };

const PragmaRule pragma_rules[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_PIPELINE] = {"PIPELINE", false,
                            OPTIONS(NUMBER("II", KEY_INTERVAL, .least = 1, .most = LONGEST_WAIT),
                                    OFF, IGNORED("rewind"), IGNORED("style"),
                                    IGNORED("enable_flush"))},
    [DIRECTIVE_UNROLL] = {"UNROLL", true,
                          OPTIONS(NUMBER("factor", KEY_FACTOR, .least = 1), OFF,
                                  FLAG("full", KEY_FULL), FLAG("complete", KEY_FULL),
                                  FLAG("skip_exit_check", KEY_SKIP_EXIT_CHECK))},
    [DIRECTIVE_LOOP_FLATTEN] = {"LOOP_FLATTEN", true, OPTIONS(OFF)},
    [DIRECTIVE_LOOP_TRIPCOUNT] = {"LOOP_TRIPCOUNT", true,
                                  OPTIONS(NUMBER("min", KEY_MINIMUM, ),
                                          NUMBER("max", KEY_MAXIMUM, ),
                                          NUMBER("avg", KEY_AVERAGE, ))},
    [DIRECTIVE_DEPENDENCE] = {"DEPENDENCE", false,
                              OPTIONS(VARIABLE, KEYWORD("type", KEY_TYPE, "inter intra"),
                                      KEYWORD("direction", KEY_DIRECTION, "raw war waw"),
                                      KEYWORD("dependent", KEY_DEPENDENT, "true false"),
                                      KEYWORD("class", KEY_CLASS, "array pointer"),
                                      NUMBER("distance", KEY_DISTANCE, .least = 1))},
    [DIRECTIVE_INLINE] = {"INLINE", false, OPTIONS(OFF, FLAG("recursive", KEY_RECURSIVE))},
    [DIRECTIVE_ALLOCATION] = {"ALLOCATION", false,
                              OPTIONS(KEYWORD("type", KEY_TYPE, "function operation"),
                                      OPTION("instances", KEY_INSTANCES, VALUE_NAME, REQUIRED),
                                      NUMBER("limit", KEY_LIMIT, .least = 1, REQUIRED))},
    [DIRECTIVE_BIND_OP] = {"BIND_OP", false,
                           OPTIONS(VARIABLE, LATENCY,
                                   KEYWORD("op", KEY_OPERATION,
                                           "mul add sub fadd fsub fmul fdiv fexp flog fsqrt frsqrt "
                                           "frecip dadd dsub dmul ddiv dexp dlog dsqrt drsqrt "
                                           "drecip hadd hsub hmul hdiv hsqrt",
                                           REQUIRED),
                                   KEYWORD("impl", KEY_IMPLEMENTATION,
                                           "auto dsp fabric meddsp fulldsp maxdsp primitivedsp"))},
    [DIRECTIVE_ARRAY_PARTITION] = {"ARRAY_PARTITION", false,
                                   OPTIONS(VARIABLE, OFF,
                                           KEYWORD("type", KEY_TYPE, "complete block cyclic"),
                                           NUMBER("factor", KEY_FACTOR, .least = 1),
                                           NUMBER("dim", KEY_DIMENSION, ))},
    [DIRECTIVE_BIND_STORAGE] = {"BIND_STORAGE", false,
                                OPTIONS(VARIABLE, LATENCY,
                                        KEYWORD("type", KEY_TYPE, "fifo " STORAGE_TYPES),
                                        KEYWORD("impl", KEY_IMPLEMENTATION,
                                                "auto bram bram_ecc lutram uram uram_ecc srl "
                                                "memory"))},
    [DIRECTIVE_RESOURCE] = {"RESOURCE", false,
                            OPTIONS(VARIABLE, LATENCY,
                                    OPTION("core", KEY_CORE, VALUE_NAME, REQUIRED),
                                    IGNORED("metadata"))},
    [DIRECTIVE_DATAFLOW] = {"DATAFLOW", false, OPTIONS(IGNORED("disable_start_propagation"))},
    [DIRECTIVE_STREAM] = {"STREAM", false,
                          OPTIONS(VARIABLE, OFF, NUMBER("depth", KEY_DEPTH, .least = 1),
                                  KEYWORD("type", KEY_TYPE, "fifo pipo shared unsync"),
                                  IGNORED("dim"))},
    [DIRECTIVE_DISTRIBUTION] = {"DISTRIBUTION", false,
                                OPTIONS(OPTION("branch", KEY_BRANCH, VALUE_TEXT, ),
                                        OPTION("trips", KEY_TRIPS, VALUE_TEXT, ),
                                        OPTION("depth", KEY_DEPTH, VALUE_TEXT, ))},
    [DIRECTIVE_INTERFACE] =
        {"INTERFACE", false,
         OPTIONS(
             KEYWORD("mode", KEY_MODE,
                     "ap_none ap_stable ap_vld ap_ack ap_hs ap_ovld ap_fifo ap_memory bram "
                     "axis s_axilite m_axi ap_ctrl_hs ap_ctrl_chain ap_ctrl_none",
                     REQUIRED),
             OPTION("port", KEY_PORT, VALUE_NAME, ), OPTION("bundle", KEY_BUNDLE, VALUE_NAME, ),
             NUMBER("offset", KEY_OFFSET, .choices = "slave direct off"),
             NUMBER("depth", KEY_DEPTH, ), LATENCY,
             KEYWORD("storage_type", KEY_STORAGE_TYPE, STORAGE_TYPES),
             NUMBER("max_read_burst_length", KEY_READ_BURST, .least = 1, .most = LONGEST_BURST),
             NUMBER("max_write_burst_length", KEY_WRITE_BURST, .least = 1, .most = LONGEST_BURST),
             IGNORED("register"), IGNORED("register_mode"), IGNORED("both"), IGNORED("forward"),
             IGNORED("reverse"), IGNORED("off"), IGNORED("name"), IGNORED("clock"),
             IGNORED("channel"), IGNORED("interrupt"), IGNORED("num_read_outstanding"),
             IGNORED("num_write_outstanding"), IGNORED("max_widen_bitwidth"),
             IGNORED("storage_impl"))},
};

const char unsupported_pragmas[] =
    "AGGREGATE ALIAS ARRAY_MAP ARRAY_RESHAPE ARRAY_STENCIL CACHE DATA_PACK DISAGGREGATE "
    "EXPRESSION_BALANCE FUNCTION_INSTANTIATE LATENCY LOOP_MERGE OCCURRENCE PERFORMANCE PROTOCOL "
    "RESET STABLE TOP";
