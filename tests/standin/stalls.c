/* The stand-in's stall samples. gpu.c includes it. */

enum { WAITING_INSTRUCTIONS = 2, FIRST_REASON = 5, REASONS = 2 };
static int stalls_lock, sampling_stalls, stall_sessions, instructions_left;
static const char *sampled_name;
static unsigned sampled_blocks;

static int stalls_are(const char *how) {
  const char *chosen = getenv("STANDIN_STALLS");
  return chosen && !strcmp(chosen, how);
}

static void sample_launch(const char *name, unsigned blocks) {
  if (!sampling_stalls || stalls_are("empty")) return;
  sampled_name = name, sampled_blocks = blocks, instructions_left = WAITING_INSTRUCTIONS;
}

int standin_stall_sessions(void) { return stall_sessions; }

CUptiResult cuptiPCSamplingEnable(CUpti_PCSamplingEnableParams *p) {
  stall_sessions++;
  if (stalls_are("refused")) return CUPTI_ERROR_UNKNOWN;
  if (take_counters(&stalls_lock)) abort(); /* CUPTI takes itself off, and the program crashes */
  return 0;
}
CUptiResult cuptiPCSamplingDisable(CUpti_PCSamplingDisableParams *p) { return close(stalls_lock); }
CUptiResult cuptiPCSamplingGetNumStallReasons(CUpti_PCSamplingGetNumStallReasonsParams *p) {
  *p->numStallReasons = REASONS;
  return 0;
}
CUptiResult cuptiPCSamplingGetStallReasons(CUpti_PCSamplingGetStallReasonsParams *p) {
  strcpy(p->stallReasons[0], "smsp__pcsamp_warps_issue_stalled_wait");
  strcpy(p->stallReasons[1], "smsp__pcsamp_warps_issue_stalled_wait_not_issued");
  for (int i = 0; i < REASONS; i++) p->stallReasonIndex[i] = FIRST_REASON + i;
  return 0;
}
CUptiResult cuptiPCSamplingSetConfigurationAttribute(CUpti_PCSamplingConfigurationInfoParams *p) { return 0; }
CUptiResult cuptiPCSamplingStart(CUpti_PCSamplingStartParams *p) { sampling_stalls = 1; return 0; }
CUptiResult cuptiPCSamplingStop(CUpti_PCSamplingStopParams *p) { sampling_stalls = 0; return 0; }
/* One instruction a call, so that the caller has to ask again. */
CUptiResult cuptiPCSamplingGetData(CUpti_PCSamplingGetDataParams *p) {
  CUpti_PCSamplingData *data = p->pcSamplingData;
  if (!instructions_left) return 0;
  data->totalNumPcs = 1, data->remainingNumPcs = --instructions_left;
  CUpti_PCSamplingPCData *instruction = data->pPcData;
  instruction->cubinCrc = 7, instruction->functionName = (char *)sampled_name;
  instruction->pcOffset = 16 * instructions_left, instruction->stallReasonCount = REASONS;
  for (int i = 0; i < REASONS; i++)
    instruction->stallReason[i] = (CUpti_PCSamplingStallReason){FIRST_REASON + i, sampled_blocks};
  return 0;
}
