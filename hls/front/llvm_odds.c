#include "front/llvm_odds.h"

#include "support/number.h"

#include <math.h>
#include <string.h>

#define ODDS "prof"
#define HIDDEN_ODDS "weft.odds"
#define CALL_COUNT "weft.calls"
#define WEIGHTS "branch_weights"

enum { TOTAL_WEIGHT = 1 << 30, NEUTRAL_WEIGHT = 1000003 };

const double *read_odds(const LlvmUnit *unit, LLVMValueRef terminator) {
  LLVMValueRef node = LLVMGetMetadata(terminator, metadata_kind(unit, ODDS));
  unsigned count = LLVMGetNumSuccessors(terminator);
  if (!node || count < 2 || LLVMGetMDNodeNumOperands(node) <= count)
    return NULL;
  LLVMValueRef *weights = NEW_ARRAY(unit->scratch, LLVMValueRef, LLVMGetMDNodeNumOperands(node));
  LLVMGetMDNodeOperands(node, weights);
  weights += LLVMGetMDNodeNumOperands(node) - count;
  double *odds = NEW_ARRAY(unit->scratch, double, count), total = 0;
  for (unsigned index = 0; index < count; index++)
    if (LLVMIsAConstantInt(weights[index]))
      total += odds[index] = (double)LLVMConstIntGetZExtValue(weights[index]);
  if (total == 0 || (total == NEUTRAL_WEIGHT + 1 && MIN(odds[0], odds[1]) == 1))
    return NULL;
  for (unsigned index = 0; index < count; index++)
    odds[index] /= total;
  return odds;
}

static void set_weights(const LlvmUnit *unit, LLVMValueRef terminator, const double *odds,
                        double scale) {
  unsigned count = LLVMGetNumSuccessors(terminator);
  LLVMValueRef *operands = NEW_ARRAY(unit->scratch, LLVMValueRef, count + 1);
  operands[0] = LLVMMDStringInContext(unit->context, WEIGHTS, strlen(WEIGHTS));
  for (unsigned index = 0; index < count; index++)
    operands[index + 1] = LLVMConstInt(LLVMInt32TypeInContext(unit->context),
                                       (uint64_t)round(odds[index] * scale), false);
  LLVMSetMetadata(terminator, metadata_kind(unit, ODDS),
                  LLVMMDNodeInContext(unit->context, operands, count + 1));
}

void set_odds(const LlvmUnit *unit, LLVMValueRef terminator, const double *odds) {
  double total = 0;
  for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++)
    total += odds[index];
  set_weights(unit, terminator, odds, TOTAL_WEIGHT / total);
}

void set_chance(const LlvmUnit *unit, LLVMValueRef branch, unsigned successor, double chance) {
  double odds[] = {1 - chance, 1 - chance};
  odds[successor] = chance;
  set_odds(unit, branch, odds);
}

void set_neutral_odds(const LlvmUnit *unit, LLVMValueRef branch, unsigned usual_successor) {
  double odds[] = {1, 1};
  odds[usual_successor] = NEUTRAL_WEIGHT;
  set_weights(unit, branch, odds, 1);
}

void hide_odds(const LlvmUnit *unit, LLVMValueRef terminator, bool hides) {
  unsigned from = metadata_kind(unit, hides ? ODDS : HIDDEN_ODDS);
  LLVMSetMetadata(terminator, metadata_kind(unit, hides ? HIDDEN_ODDS : ODDS),
                  LLVMGetMetadata(terminator, from));
  LLVMSetMetadata(terminator, from, NULL);
}

double read_call_count(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef node = LLVMGetMetadata(call, metadata_kind(unit, CALL_COUNT)), count;
  if (!node || LLVMGetMDNodeNumOperands(node) != 1)
    return -1;
  LLVMGetMDNodeOperands(node, &count);
  return LLVMIsAConstantFP(count) ? LLVMConstRealGetDouble(count, &(LLVMBool){0}) : -1;
}

void set_call_count(const LlvmUnit *unit, LLVMValueRef call, double count) {
  LLVMValueRef value = LLVMConstReal(LLVMDoubleTypeInContext(unit->context), count);
  LLVMSetMetadata(call, metadata_kind(unit, CALL_COUNT),
                  LLVMMDNodeInContext(unit->context, &value, 1));
}
