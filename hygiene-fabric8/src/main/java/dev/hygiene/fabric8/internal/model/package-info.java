/** Turns objects into trees and model classes into shapes. Not part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.model;

import org.jspecify.annotations.NullMarked;
