import { fuzzCampaign, TEN_MINUTES } from '../fuzzer.mjs';

export const description = 'seconds of libFuzzer on the snapshot reader';
export const size = TEN_MINUTES;
export const run = fuzzCampaign('snapshots');
