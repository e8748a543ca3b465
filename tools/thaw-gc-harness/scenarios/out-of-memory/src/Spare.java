package spare;

/** Its thaw reads the manifest, which every named package of the jar then shares. */
public final class Spare {}
