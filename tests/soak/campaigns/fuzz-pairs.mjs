import { fuzzCampaign, TEN_MINUTES } from '../fuzzer.mjs';

export const description = 'seconds of libFuzzer on contacts, distances, rays and casts';
export const size = TEN_MINUTES;
export const run = fuzzCampaign('pairs');
