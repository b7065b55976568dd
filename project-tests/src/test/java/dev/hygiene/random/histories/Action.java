package dev.hygiene.random.histories;

import java.util.Set;

/**
 * What can happen in one step of a history. Most actions take their details from the step's number.
 * The <em>primary</em> is the custom resource that the operator reconciles.
 */
enum Action {
  /** The user asks for another value in the ConfigMap. */
  WANT_CONFIG(9),
  /** The user asks for another image tag. The tag "latest" changes the default pull policy. */
  WANT_IMAGE(3),
  /** The user switches the Deployment's strategy to Recreate, or back. */
  WANT_STRATEGY(2),
  /** The user changes the operator's toleration, in a list that another controller writes too. */
  WANT_TOLERATION(4),
  WANT_REPLICAS(3),
  /** The operator has another condition to report, or one fewer. */
  WANT_STATUS(3),
  /** The operator is to add its finalizer and label to the primary, or to remove them. */
  WANT_METADATA(2),
  /**
   * The user adds or drops the spare child, a ServiceAccount, or replaces it with an object of
   * their own.
   */
  WANT_SPARE(6),
  /** The user pauses restarts, or lifts the pause. */
  PAUSE(5),

  /** The maintenance window opens or closes, or another workload's roll begins or ends. */
  BLOCK_ROLLS(5),
  RECONCILE(11),
  /** The informers catch up, and the operator reconciles. */
  CATCH_UP_AND_RECONCILE(11),
  /** A reconcile that stops after applying the ConfigMap, before the workload. */
  RECONCILE_HALF(2),
  /** A reconcile that applies the workload without a restart hash. */
  RECONCILE_UNHASHED(1),
  /** A reconcile in which the connection breaks after the server has stored a write. */
  RECONCILE_LOSING_REPLIES(3),
  /** The same operator reconciles another owner that wants a child of the same name. */
  RECONCILE_OTHER_OWNER(1),
  RESTART_OPERATOR(3),
  /** The informers get one event each, or all that they have missed. */
  DELIVER_EVENTS(6),

  /** Another controller adds, changes or removes a finalizer, a label or a key of its own. */
  WRITE_OWN_FIELD(4),
  /** Another controller adds, changes or removes a condition. */
  WRITE_OWN_CONDITION(4),
  /** Someone changes one of the operator's fields by hand. */
  EDIT_BY_HAND(3),
  /** Someone replaces a variable's valueFrom by a value, or adds a variable. */
  EDIT_ENV_BY_HAND(3),
  /** Another controller adds, changes or removes its item in a shared list. */
  WRITE_OWN_TOLERATION(4),
  SCALE(3),
  ROLLOUT_RESTART(3),
  ROLLOUT_UNDO(3),
  EVICT_POD(5),
  /** A container crashes, and reads the ConfigMap again as it restarts. */
  RESTART_CONTAINER(5),
  /** The server's clock moves on, so that the steps do not all fall into the same second. */
  WAIT_TWO_SECONDS(3),
  /** The primary is deleted and created again, or a child is deleted. */
  DELETE(1),

  // The actions from here on occur only in histories of deletions.

  /** The user renames the ConfigMap or the service account, or asks for another Job. */
  RENAME(9),
  /** The user adds or drops the volume claim or the StatefulSet. */
  TOGGLE_DATA(6),
  /** The user changes the Secret that the Deployment reads. */
  ROTATE(4),
  /**
   * The Deployment's controller starts a roll or finishes it, and the StatefulSet's controller
   * creates its volume claim.
   */
  RUN_CONTROLLERS(9),
  /** The other replica becomes the leader, with whatever its informers and its memory hold. */
  SWITCH_REPLICA(5),
  /**
   * The user deletes the owner with the policy Orphan, perhaps in the middle of a pass, or creates
   * it again.
   */
  ORPHAN(2),

  // The actions from here on occur only in histories of order.

  /** The user asks for another version, key, route or minReadySeconds. */
  UPGRADE(14),
  /** The operator is to hold one child, or none. */
  HOLD(6),
  /** The Job completes or fails. If it has ended, the user may delete it to run it again. */
  RUN_JOB(10),
  /** The Deployment's pods stop being ready. */
  FAIL_PODS(3),
  /** Only the owner's informer catches up, so the operator judges new gates by old statuses. */
  RECONCILE_WITH_OLD_CHILDREN(12),
  /**
   * The operator and the controllers take turns until the Job and the roll have finished.
   * Independent random steps hardly ever get as far as the last gate.
   */
  ADVANCE(7);

  /** How often it happens, relative to the others. */
  final int weight;

  Action(int weight) {
    this.weight = weight;
  }

  boolean isPossible(boolean onDelete, Set<Option> options) {
    if (options.contains(Option.DELETIONS)) {
      return switch (this) {
        case PAUSE,
            RECONCILE,
            CATCH_UP_AND_RECONCILE,
            RECONCILE_LOSING_REPLIES,
            RESTART_OPERATOR,
            DELIVER_EVENTS ->
            true;
        case UPGRADE, HOLD, RUN_JOB, FAIL_PODS, RECONCILE_WITH_OLD_CHILDREN, ADVANCE ->
            options.contains(Option.ORDER);
        default -> isOnlyForDeletions();
      };
    }
    return switch (this) {
      case WANT_STRATEGY -> !onDelete;
      case WANT_TOLERATION, WRITE_OWN_TOLERATION -> options.contains(Option.SHARE_LIST);
      case BLOCK_ROLLS -> options.contains(Option.POLICIES);
      case WANT_SPARE -> options.contains(Option.ONE_CALL);
      case RECONCILE_HALF, RECONCILE_UNHASHED -> !options.contains(Option.ONE_CALL);
      default -> !isOnlyForDeletions();
    };
  }

  private boolean isOnlyForDeletions() {
    return compareTo(RENAME) >= 0;
  }
}
