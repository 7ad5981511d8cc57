// What other scripts put on the page's window.

interface PrismToken {
    type: string;
    content: PrismContent;
}

type PrismContent = string | PrismToken | PrismContent[];

declare const Prism: {
    languages: Record<string, object>;
    tokenize(text: string, grammar: object): PrismContent;
};

interface Window {
    optmillPart(name: string, carrier: () => void, texts: string): void;
}
