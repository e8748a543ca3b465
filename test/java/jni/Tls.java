// javac: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports java.base/sun.security.x509=ALL-UNNAMED
// options: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports java.base/sun.security.x509=ALL-UNNAMED
// skip: gc comp
import java.net.InetAddress;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.*;
import sun.security.tools.keytool.CertAndKeyGen;
import sun.security.x509.X500Name;

/** A TLS handshake and an echo on loopback, with a certificate made for the run. */
public class Tls {
    static SSLContext context() throws Exception {
        CertAndKeyGen generator = new CertAndKeyGen("EC", "SHA256withECDSA");
        generator.generate(256);
        Certificate certificate = generator.getSelfCertificate(new X500Name("CN=localhost"), 3600);
        char[] password = "test".toCharArray();
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("key", generator.getPrivateKey(), password, new Certificate[] {certificate});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = context();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var server = context.getServerSocketFactory().createServerSocket(0, 1, loopback)) {
            Thread echo = new Thread(() -> {
                try (var accepted = server.accept()) {
                    accepted.getOutputStream().write(accepted.getInputStream().readNBytes(6));
                } catch (java.io.IOException e) {
                    System.out.println(e);
                }
            });
            echo.start();
            try (var client = (SSLSocket) context.getSocketFactory().createSocket(loopback, server.getLocalPort())) {
                client.getOutputStream().write("secret".getBytes());
                System.out.println(new String(client.getInputStream().readAllBytes()));
                System.out.println(client.getSession().getProtocol() + " " + client.getSession().getPeerPrincipal());
            }
            echo.join();
        }
    }
}
