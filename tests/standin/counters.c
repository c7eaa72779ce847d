/* The stand-in's counters, instruction counts and checkpoints. gpu.c includes it. */

static int profiling, replays_itself, pass, patching, is_for_sampling, range_lock, sampling_lock;
static size_t ranges, most_ranges;
static double *counted;
static const char *patched_name;
static unsigned patched_blocks;

/* One holder has the counters at a time, in whichever process. */
static CUptiResult take_counters(int *lock) {
  *lock = open(".counters", O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (!flock(*lock, LOCK_EX | LOCK_NB)) return 0;
  close(*lock);
  *lock = -1;
  return CUPTI_ERROR_HARDWARE_BUSY;
}

static void count_launch(const char *name, unsigned blocks) {
  if (patching) patched_name = name, patched_blocks += blocks;
  if (!profiling || ranges >= most_ranges) return;
  /* Passes that disagree on a range give a value that is neither's. */
  counted[ranges] = pass == 0 || counted[ranges] == blocks ? blocks : 0.5;
  ranges++;
  usleep(1200);
}

int standin_is_profiling(void) { return profiling || pass; }

CUptiResult cuptiCheckpointSave(void *checkpoint) { memcpy(saved, memory, sizeof memory); return 0; }
CUptiResult cuptiCheckpointRestore(void *checkpoint) { memcpy(memory, saved, sizeof memory); return 0; }
CUptiResult cuptiCheckpointFree(void *checkpoint) { return 0; }

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *p) {
  return getenv("STANDIN_DENY") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : 0;
}
CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *p) { p->pChipName = "GH100"; return 0; }
CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *p) {
  p->pHostObject = (void *)1;
  is_for_sampling = p->profilerType == CUPTI_PROFILER_TYPE_PM_SAMPLING;
  return 0;
}
CUptiResult cuptiProfilerHostGetBaseMetrics(CUpti_Profiler_Host_GetBaseMetrics_Params *p) {
  static const char *names[] = {"gpu__time_duration", "TPC.TriageCompute.sm__cycles_active"};
  p->ppMetricNames = names, p->numMetrics = 2;
  return 0;
}
CUptiResult cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params *p) { return 0; }
CUptiResult cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params *p) {
  p->configImageSize = 8;
  return 0;
}
CUptiResult cuptiProfilerHostGetConfigImage(CUpti_Profiler_Host_GetConfigImage_Params *p) { return 0; }
CUptiResult cuptiProfilerHostGetNumOfPasses(CUpti_Profiler_Host_GetNumOfPasses_Params *p) {
  p->numOfPasses = is_for_sampling ? 1 : PASSES;
  return 0;
}
CUptiResult cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *p) {
  for (size_t i = 0; i < p->numMetrics; i++) p->pMetricValues[i] = ((double *)p->pCounterDataImage)[p->rangeIndex];
  return 0;
}

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *p) { return 0; }
CUptiResult cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *p) {
  profiling = 0;
  if (range_lock > 0) close(range_lock);
  return range_lock = 0;
}
CUptiResult cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *p) {
  p->counterDataSize = p->maxNumOfRanges * sizeof(double);
  return 0;
}
CUptiResult cuptiRangeProfilerCounterDataImageInitialize(CUpti_RangeProfiler_CounterDataImage_Initialize_Params *p) {
  return 0;
}
CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *p) {
  counted = (double *)p->pCounterDataImage, most_ranges = p->maxRangesPerPass;
  replays_itself = p->replayMode == CUPTI_KernelReplay, pass = 0;
  return 0;
}
CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *p) {
  if (profiling) return CUPTI_ERROR_INVALID_OPERATION;
  if (range_lock <= 0 && take_counters(&range_lock)) return CUPTI_ERROR_HARDWARE_BUSY;
  profiling = 1, ranges = 0;
  return 0;
}
CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *p) {
  if (!profiling) return CUPTI_ERROR_INVALID_OPERATION;
  profiling = 0;
  p->isAllPassSubmitted = replays_itself || ++pass == PASSES;
  return 0;
}
CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *p) { return 0; }
CUptiResult cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params *p) {
  p->numTotalRanges = ranges;
  return 0;
}

CUptiResult cuptiSassMetricsGetNumOfMetrics(CUpti_SassMetrics_GetNumOfMetrics_Params *p) {
  p->numOfMetrics = 1;
  return 0;
}
CUptiResult cuptiSassMetricsGetMetrics(CUpti_SassMetrics_GetMetrics_Params *p) {
  p->pMetricsList[0] = (CUpti_SassMetrics_MetricDetails){.metricId = 1, .pMetricName = "smsp__sass_inst_executed"};
  return 0;
}
CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params *p) { return 0; }
CUptiResult cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params *p) { patching = 1, patched_blocks = 0; return 0; }
CUptiResult cuptiSassMetricsDisable(CUpti_SassMetricsDisable_Params *p) { patching = 0; return 0; }
CUptiResult cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params *p) {
  p->numOfPatchedInstructionRecords = patched_blocks > 0, p->numOfInstances = 1;
  return 0;
}
CUptiResult cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params *p) {
  p->pMetricsData->cubinCrc = 7, p->pMetricsData->functionName = patched_name;
  p->pMetricsData->pInstanceValues[0] = (CUpti_SassMetrics_InstanceValue){.metricId = 1, .value = patched_blocks};
  return 0;
}

static uint64_t interval, decoded_until, first_start, stopped_at, sample_room, sample_count;

CUptiResult cuptiPmSamplingEnable(CUpti_PmSampling_Enable_Params *p) {
  p->pPmSamplingObject = (void *)1;
  return take_counters(&sampling_lock);
}
CUptiResult cuptiPmSamplingDisable(CUpti_PmSampling_Disable_Params *p) { return close(sampling_lock); }
CUptiResult cuptiPmSamplingSetConfig(CUpti_PmSampling_SetConfig_Params *p) {
  interval = p->samplingInterval;
  return 0;
}
CUptiResult cuptiPmSamplingGetCounterDataSize(CUpti_PmSampling_GetCounterDataSize_Params *p) {
  sample_room = p->maxSamples, p->counterDataSize = sample_room * sizeof(double);
  return 0;
}
CUptiResult cuptiPmSamplingCounterDataImageInitialize(CUpti_PmSampling_CounterDataImage_Initialize_Params *p) {
  return 0;
}
CUptiResult cuptiPmSamplingStart(CUpti_PmSampling_Start_Params *p) { decoded_until = now(), stopped_at = 0; return 0; }
CUptiResult cuptiPmSamplingStop(CUpti_PmSampling_Stop_Params *p) { stopped_at = now(); return 0; }
CUptiResult cuptiPmSamplingDecodeData(CUpti_PmSampling_DecodeData_Params *p) {
  sample_count = ((stopped_at ? stopped_at : now()) - decoded_until) / interval;
  if (sample_count > sample_room) sample_count = sample_room;
  for (size_t i = 0; i < sample_count; i++) ((double *)p->pCounterDataImage)[i] = 50;
  first_start = decoded_until, decoded_until += sample_count * interval;
  return 0;
}
CUptiResult cuptiPmSamplingGetCounterDataInfo(CUpti_PmSampling_GetCounterDataInfo_Params *p) {
  p->numCompletedSamples = sample_count;
  return 0;
}
CUptiResult cuptiPmSamplingCounterDataGetSampleInfo(CUpti_PmSampling_CounterData_GetSampleInfo_Params *p) {
  p->startTimestamp = first_start + p->sampleIndex * interval, p->endTimestamp = p->startTimestamp + interval;
  return 0;
}
