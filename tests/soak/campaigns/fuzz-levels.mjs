import { fuzzCampaign, TEN_MINUTES } from '../fuzzer.mjs';

export const description = 'seconds of libFuzzer on the mesh, heightfield, chain, tile-map and compound builders';
export const size = TEN_MINUTES;
export const run = fuzzCampaign('levels');
