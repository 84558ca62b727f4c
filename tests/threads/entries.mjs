// Writing one test for both threads entries.
import * as threads2d from 'flatcollide/2d/threads';
import * as threads3d from 'flatcollide/threads';
import { inBothDimensions } from '../support/dimensions.mjs';

/** As `inBothDimensions`, with the threads entry's class as `Threaded`, and its name as `entry`. */
export function withThreads(define) {
  inBothDimensions((library) => {
    const [{ World }, entry] =
      library.dim === 3 ? [threads3d, 'flatcollide/threads'] : [threads2d, 'flatcollide/2d/threads'];
    define({ ...library, Threaded: World, entry });
  });
}
