import java.util.List;
import jdk.jfr.*;

/** Describing Flight Recorder events needs no recorder. */
public class EventTypes {
    @Name("test.Delivery") @Label("A delivery") @Category({"Shop", "Post"})
    static class Delivery extends Event {
        @Label("Weight") @DataAmount long bytes;
        String street;
        Thread driver;
    }

    @Registered(false)
    static class OnRequest extends Event {}

    static class Withdrawn extends Event {}

    static void describe(EventType type) {
        System.out.println(type.getName() + " " + type.getLabel() + " " + type.getCategoryNames() + " " + type.isEnabled());
        for (ValueDescriptor field : type.getFields())
            System.out.println("  " + field.getName() + " " + field.getTypeName() + " " + field.getContentType());
    }

    static void describe(Class<? extends Event> event) {
        try {
            describe(EventType.getEventType(event));
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        Delivery delivery = new Delivery();
        delivery.begin();
        delivery.commit();
        System.out.println(delivery.isEnabled() + " " + delivery.shouldCommit());
        describe(Delivery.class);
        System.out.println(EventType.getEventType(Delivery.class) == EventType.getEventType(Delivery.class));

        describe(OnRequest.class);
        FlightRecorder.register(OnRequest.class);
        describe(OnRequest.class);
        new Withdrawn();
        FlightRecorder.unregister(Withdrawn.class);
        describe(Withdrawn.class);

        Runnable hook = () -> {};
        FlightRecorder.addPeriodicEvent(Delivery.class, hook);
        System.out.println(FlightRecorder.removePeriodicEvent(hook));

        EventFactory factory = EventFactory.create(List.of(new AnnotationElement(Name.class, "test.Made")),
                List.of(new ValueDescriptor(int.class, "count", List.of(new AnnotationElement(Label.class, "Count")))));
        Event made = factory.newEvent();
        made.set(0, 7);
        made.commit();
        describe(factory.getEventType());
        System.out.println(Configuration.getConfiguration("default").getLabel() + " " + FlightRecorder.isInitialized());
    }
}
