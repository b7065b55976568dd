package com.example;

import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.RollPolicy;

class Policies {
  static void configure(HygieneBuilder options) {
    RollPolicy weekends = RollPolicy.window("Sat,Sun 02:00-04:00 Europe/Berlin");
    options.rollPolicy(RollPolicy.atMost(1));
    options.rollPolicy(weekends.onlyIf(roll -> !roll.followsEdit()));
  }
}
