package io.lockwatch.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.commons.text.StringSubstitutor;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Takes the database login from a metastore's own hive-site.xml, or the thrift address from a client's. */
public final class HiveSite {
    private static final String URL = "javax.jdo.option.ConnectionURL";
    private static final String USER = "javax.jdo.option.ConnectionUserName";
    private static final String PASSWORD = "javax.jdo.option.ConnectionPassword";

    /** Without a limit, variables that each name several others would expand exponentially. */
    private static final int VARIABLE_LIMIT = 32;

    private final Path file;
    private final Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> variables = new HashMap<>();

    public HiveSite(Path file, Map<String, String> environment) {
        this.file = file;
        NodeList entries = parse(file).getElementsByTagName("property");
        for (int i = 0; i < entries.getLength(); i++) {
            Element entry = (Element) entries.item(i);
            properties.put(textOf(entry, "name"), textOf(entry, "value"));
        }
        variables.putAll(properties);
        environment.forEach((name, value) -> variables.put("env." + name, value));
    }

    /** The database if the file names one, and else its thrift address. What is given wins over the file. */
    public MetastoreSettings metastore(Optional<String> user, Optional<String> password, Optional<String> thrift) {
        Optional<String> uris = thrift.or(() -> value("metastore.thrift.uris")
                .or(() -> hiveValue("uris"))
                .filter(unused -> value(URL).isEmpty()));
        return MetastoreSettings.of(
                value(URL).isEmpty() && uris.isPresent() ? Optional.empty() : Optional.of(login(user, password)),
                uris.map(MetastoreSettings::thriftAddresses).orElse(List.of()),
                uris.isPresent() ? security() : ThriftSecurity.PLAIN);
    }

    /** A user or password that is given wins over the file's. */
    public DatabaseLogin login(Optional<String> user, Optional<String> password) {
        String url = value(URL)
                .orElseThrow(() -> new ConfigException(
                        file + " has no " + URL + ". Use the metastore server's file, not a client's, or pass --url."));
        return DatabaseLogin.of(url, user.or(() -> value(USER)), password.or(() -> value(PASSWORD)));
    }

    private ThriftSecurity security() {
        return new ThriftSecurity(
                hiveValue("use.SSL").filter(Boolean::parseBoolean).map(on -> new ThriftSecurity.Tls(Optional.empty())),
                hiveValue("sasl.enabled")
                        .filter(Boolean::parseBoolean)
                        .map(on -> new ThriftSecurity.Kerberos(
                                hiveValue("kerberos.principal").orElse("hive/_HOST"),
                                Optional.empty(),
                                Optional.empty())));
    }

    /** Since Hive 3.0 each key also has a name without "hive.", and that one wins. */
    private Optional<String> hiveValue(String name) {
        return value("metastore." + name).or(() -> value("hive.metastore." + name));
    }

    /** Like Hadoop, this expands other properties and the environment, and leaves what is neither. */
    public Optional<String> value(String name) {
        AtomicInteger lookups = new AtomicInteger();
        StringSubstitutor substitutor = new StringSubstitutor(variable -> {
            if (lookups.incrementAndGet() > VARIABLE_LIMIT) {
                throw new ConfigException("In " + file + ", " + name + " takes more than " + VARIABLE_LIMIT
                        + " variables. Give it a plain value.");
            }
            return variables.get(variable);
        });
        try {
            return Optional.ofNullable(properties.get(name))
                    .map(substitutor::replace)
                    .filter(value -> !value.isEmpty());
        } catch (IllegalStateException e) {
            throw new ConfigException("In " + file + ", " + name + " refers to itself. Give it a plain value.");
        }
    }

    private static String textOf(Element entry, String child) {
        Node node = entry.getElementsByTagName(child).item(0);
        return (node == null ? entry.getAttribute(child) : node.getTextContent()).strip();
    }

    private static Element parse(Path file) {
        byte[] bytes = UserFile.bytes(file);
        try {
            return parse(new InputSource(new ByteArrayInputStream(bytes)));
        } catch (SAXException | IOException e) {
            return parseAsText(file, UserFile.text(bytes));
        }
    }

    /** For a file that an editor saved in another encoding than it declares, or with blank lines above the declaration. */
    private static Element parseAsText(Path file, String text) {
        String document = text.stripLeading();
        try {
            return parse(new InputSource(new StringReader(document)));
        } catch (SAXParseException e) {
            // The parser's message may quote a part of the password.
            long skipped = text.substring(0, text.length() - document.length())
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
            throw new ConfigException(file + " is not valid XML, or uses an external entity, at line "
                    + (skipped + e.getLineNumber()) + ". Check the tags there, and write & as &amp;.");
        } catch (SAXException | IOException e) {
            throw new ConfigException(file + " cannot be read as XML. Check that it is a hive-site.xml.");
        }
    }

    private static Element parse(InputSource source) throws SAXException, IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            // Reading an element's text takes stack for each level.
            factory.setAttribute("jdk.xml.maxElementDepth", "100");
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(source).getDocumentElement();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException("The JDK's own parser has these features", e);
        }
    }
}
