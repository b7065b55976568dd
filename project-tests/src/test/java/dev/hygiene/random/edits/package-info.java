/** Random edits on a real server, each compared with an object that is created afresh. */
@NullMarked
package dev.hygiene.random.edits;

import org.jspecify.annotations.NullMarked;
