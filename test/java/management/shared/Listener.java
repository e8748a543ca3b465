import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;

class Listener {
    /** Gives what the beans tell from now on. */
    static BlockingQueue<Notification> of(List<?> beans) {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        for (Object bean : beans) ((NotificationEmitter) bean).addNotificationListener((news, handback) -> heard.add(news), null, null);
        return heard;
    }
}
